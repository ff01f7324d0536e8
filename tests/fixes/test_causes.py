import pytest

from faultcast.mining.fixes.causes import named_causes

ID = "1a2b3c4d5e6f"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'shop: cap at ten\n\nFixes: {ID} ("shop: add a cap")\nSigned-off-by: A', ID),
        (f"Fixes commit {ID.upper()}.", ID),
        (f"Regressed-by: {ID}", ID),
        (f"This is a regression\r\nfrom `{ID}`.", ID),
        (f"The leak was introduced in:\n\n    commit {ID}", ID),
        (f"Broken by https://example.com/acme/shop/commit/{ID}#diff", ID),
        (f'Commit {ID} ("shop: add a cap") accidentally broke the total.', ID),
        ("Keep the total (bug introduced in #123)", "#123"),
        ("Caused by https://example.com/acme/shop/pull/123", "#123"),
        ("A regression from !12", "!12"),
        ("A regression from SHOP-12", "SHOP-12"),
        ("Broken by GH-12", "#12"),
        (f"Fix the total of an empty cart\n\nIt was introduced in {ID}.", ID),
        ("A crash in the parser when a date has no year, introduced in #7", "#7"),
        ("It has been broken since v2.1.0.", "@2.1.0"),
    ],
)
def test_a_claim_of_cause(text, cause):
    assert named_causes(text) == (cause,)


@pytest.mark.parametrize(
    "text",
    [
        f"Follow-up to {ID}",
        f"Remove the unused helper\n\nIt was introduced in {ID} to prevent a crash.",
        f"Fixes https://example.com/acme/shop/commit/{ID}#commitcomment-7",
        "Add leakdetection for the methods introduced by #7",
        "This test is easily broken, like the one introduced by #7",
        "A rare failure mode of a new feature of the shop introduced in #7",
        "Broken by CVE-2021-44228",
        "Fixes #12",
        "Fixes one of the regressions listed in #12",
        "Fixes: #12",
        f"Use the helper introduced in {ID}.",
        f"This was already fixed by {ID}.",
        f"It is not a regression from {ID}.",
        "The build is broken in Python 3.12.",
        "Remove the option introduced in 2.1.",
        "Tests that use 0.9.1 brokers fail.",
        f"(cherry picked from commit {ID})",
    ],
)
def test_a_mention_is_no_claim(text):
    assert named_causes(text) == ()
