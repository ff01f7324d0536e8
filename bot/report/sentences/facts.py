"""The sentences for what is known about an edit beyond the diff. Each follows the check's own."""

PATTERNS = {
    "fix test": "That commit came with the test {0}, at {1}",
    "fix tests": "That commit came with several tests, such as {0} at {1}",
    "fix test edited": "This change also edits that commit's test {0}, at {1}",
    "fix test dropped": "This change also removes or renames that commit's test {0}, in {1}",
    # Code that relies on what the edit changes.
    "default taken": "Unchanged code relies on that default, where it calls {0} at {1}",
    "value used": "Unchanged users of {0} include {1}",
    "shared": "Unchanged callers of {0} include {1}",
    "this and that": "{0} and {1}",
    "three places": "{0}, {1} and {2}",
    # Code outside the repository.
    "must implement": "If other projects implement {0}, they break until they add {1}",
    "must implement anew": "If other projects implement {0}, they break until their {1} has the "
    "new parameters",
    "public gone": "If other projects use {0}, which was declared public, this breaks them",
    "public parameters": "If other projects call {0}, which is declared public, they may have to "
    "change their arguments",
    "public throws": "If other projects call {0}, they must now handle or declare {1}",
}
