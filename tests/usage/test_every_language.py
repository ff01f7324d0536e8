"""Each kind in each language: the user is named, and the stranger with the same names is not."""

import re

import pytest

from tests.usage.shops import SHOPS


def shops(has=lambda shop: True):
    return pytest.mark.parametrize(
        "shop", [pytest.param(shop, id=name) for name, shop in SHOPS.items() if has(shop)]
    )


def place(shop, code):
    """How a sentence names the user's first line with this code."""
    lines = shop.files[shop.user].splitlines()
    line = next(number for number, text in enumerate(lines, 1) if re.search(code, text))
    return f"`{shop.user.rpartition('/')[2]}` line {line}"


def is_only(sentences, start, where):
    assert len(sentences) == 1 and sentences[0].startswith(start) and where in sentences[0], (
        sentences
    )
    return "other" not in sentences[0].replace("other members", "").lower()


@shops()
@pytest.mark.parametrize("name", ["price", "total"])
def test_a_renamed_function_is_still_used(told, shop, name):
    sentences = told(shop.files, {shop.home: (name, "charge")})
    assert is_only(sentences, f"`{name}` became `charge`", place(shop, name))


@shops()
def test_a_finished_rename_leaves_nothing(told, shop):
    both = ("price", "charge", "total", "sum")
    assert told(shop.files, {shop.home: both, shop.user: both}) == []


@shops()
def test_a_call_lacks_a_new_parameter(told, shop):
    sentences = told(shop.files, {shop.home: shop.more_parameters})
    assert is_only(sentences, "`total`", place(shop, "total")) and "`fee`" in sentences[0]


@shops()
def test_a_call_that_follows_the_new_parameter_fits(told, shop):
    edits = {shop.home: shop.more_parameters, shop.user: ("total(1)", "total(1, 2)")}
    assert told(shop.files, edits) == []


@shops()
def test_a_result_that_can_be_nothing_is_used(told, shop):
    sentences = told(shop.files, {shop.home: shop.gives_nothing})
    assert is_only(sentences, "`price` can now return nothing", place(shop, r"price\("))


@shops(lambda shop: shop.becomes_async)
def test_nothing_waits_for_a_function_that_became_async(told, shop):
    sentences = told(shop.files, {shop.home: shop.becomes_async})
    assert is_only(sentences, "`price` is now asynchronous", place(shop, r"price\("))


@shops(lambda shop: shop.new_state)
def test_a_new_member_is_not_handled(told, shop):
    sentences = told(shop.files, {shop.home: shop.new_state})
    assert is_only(sentences, "`HELD` is new", place(shop, "switch|match|when"))


@shops()
def test_a_renamed_parameter_is_still_used(told, shop):
    header = next(line for line in shop.files[shop.home].splitlines() if "price(" in line)
    home = shop.files[shop.home].replace(" implements Comparable<Cart>", "")
    [sentence] = told(
        shop.files | {shop.home: home}, {shop.home: (header, header.replace("item", "thing"))}
    )
    assert sentence.startswith("`item` is gone, but it is still used at line")


@shops()
def test_the_base_branch_changed_the_same_function(told, shop):
    ours, theirs = {shop.user: ("total(1)", "total(2)")}, {shop.user: ("(item).", "(item + 1).")}
    if "(item)." not in shop.files[shop.user]:
        theirs = {shop.user: ("(item)->", "(item + 1)->")}
    [sentence] = told(shop.files, ours, on_base=theirs)
    assert "the base branch has changed it" in sentence and "price(item + 1)" in sentence
    assert told(shop.files, ours, on_base=ours) == []
