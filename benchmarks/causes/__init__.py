"""Links from fixes to their causes, against causes that are known without SZZ."""
