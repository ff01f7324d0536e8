"""Why a test is worth running. Each follows "Run this file, which"."""

PATTERNS = {
    "test changed": "changes along here",
    "test named after": "is named after {0}",
    "test came with fix": "gained a test when {1} was changed by {0}",
    "test changes with": "has changed along with {0} before",
    "test inside": "holds its own tests",
    "test names": "names {0}, as the edited lines do",
    "test of user": "tests {0}, a user of {1}",
    "test uses": "uses {0}",
    "test calls": "calls a function named {0}",
}
