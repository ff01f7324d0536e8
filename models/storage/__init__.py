"""Model folders: their manifest, their files, and the migration of older formats."""
