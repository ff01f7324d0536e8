"""Long code is quoted by the part that differs."""

import pytest

LONG = "this.configuration.getSection(SECTION_NAME).getEntries(includeDefaults, ordering)"


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        (
            "if (lc.startsWith(prot)) work(a);",
            "if (lc.startsWith(prot) && lc.length() > prot.length()\n"
            " && lc.charAt(prot.length()) == ':') work(a);",
            "`if (lc.startsWith(prot))` now also needs `lc.length() > prot.length()` and"
            " `lc.charAt(prot.length()) == ':'`.",
        ),
        (
            f"entries = {LONG}.limit(a);",
            f"entries = {LONG}.limit(b);",
            "In the value of `entries`, `limit(a)` became `limit(b)`.",
        ),
        (
            f"entries = {LONG};",
            f"entries = {LONG}\n.reversed();",
            "In the value of `entries`, `.reversed()` is new.",
        ),
        (
            'tags = List.of("applet", "caption", "html", "marquee", "object", "select", "table");',
            'tags = List.of("applet", "caption", "html", "marquee", "object", "table");',
            'In the value of `tags`, `"select"` is gone.',
        ),
        (
            f"publish({LONG}, a);",
            f"publish({LONG}, b);",
            "In `publish(this.configuration.getSection(SECTION_N…`, `a` became `b`.",
        ),
        (
            "all.forEach(it -> {\nuse(it);\n});",
            "some.forEach(it -> {\nuse(it);\n});",
            "`all.forEach(it -> {…})` became `some.forEach(it -> {…})`.",
        ),
    ],
)
def test_long_code_is_quoted_by_the_part_that_differs(said, old, new, text):
    assert [text for _, text in said(old, new)] == [text]


def test_the_end_of_a_long_string_shows(said):
    ((_, text),) = said(f'match("{"a" * 200}b");', f'match("{"a" * 200}c");')
    assert text.endswith(f'`…{"a" * 24}b"` became `…{"a" * 24}c"`.')
