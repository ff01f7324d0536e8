"""How much is read for one change. Past a limit, users may be missed but none is made up."""

MAX_EDITS = 60  # changed files whose declarations are compared
MAX_NAMES = 80  # that are searched for, or looked up in one file's new code
MAX_SEARCH_HITS = 3000
MAX_USER_FILES = 25  # that are parsed for one name
MAX_PARSED_BYTES = 3 << 20  # of all such files together
MAX_USES = 60  # of one name in one file
MAX_PLACES = 5  # in one check's `elsewhere`
MAX_NEIGHBOURS = 60  # files of one folder that are read for copies
