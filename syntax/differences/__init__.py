"""What differs between two versions of the files of one change."""
