"""One module for each command. The command line and the API both call these."""
