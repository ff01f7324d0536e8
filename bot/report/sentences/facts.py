"""The sentences for what is known about an edit beyond the diff. Each follows the check's own."""

PATTERNS = {
    "old condition stays": "The old condition still stands at {0}, which may need the same edit",
    "fix test": "That fix came with the test {0}, at {1}",
    "fix tests": "That fix came with several tests, such as {0} at {1}",
    "fix test edited": "This change also edits that fix's test {0}, at {1}",
    "fix test dropped": "This change also removes or renames that fix's test {0}, in {1}",
}
