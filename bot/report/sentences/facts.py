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
    "must implement": "{0} is a public interface, so any implementation outside this repository "
    "breaks until it adds {1}",
    "must implement anew": "{0} is a public interface, so any implementation outside this "
    "repository breaks until its {1} has the new parameters",
    "public gone": "{0} was declared public, so this breaks any use outside this repository",
    "public parameters": "{0} is declared public, and no form of it takes the old arguments, so "
    "this can break calls outside this repository",
    "public throws": "{0} is declared public, so callers outside this repository must now handle "
    "or declare {1}",
}
