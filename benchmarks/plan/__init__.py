"""The reading plan by function, against the fixes of the year after."""
