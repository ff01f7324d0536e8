import pytest

from tests.checks.edits import findings


@pytest.fixture
def said():
    """The kind and text of each finding, for two bodies of one Java method."""

    def compare(old, new, *, members=("", ""), parameters=("int a, int b",) * 2):
        before, after = (
            f"class A {{\nint f({listed}) {{\n{body}\n}}\n{others}\n}}\n"
            for body, others, listed in zip((old, new), members, parameters, strict=True)
        )
        return findings({"A.java": (before, after)})

    return compare
