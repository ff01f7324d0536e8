"""Units of time, in seconds."""

DAY = 86_400
YEAR = 365 * DAY
LAST_DATE = 253_402_300_799  # the end of the year 9999
