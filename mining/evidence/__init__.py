"""Everything that is known about one change, gathered into one record."""
