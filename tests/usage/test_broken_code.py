"""Half-written code never stops the search, and a change of layout leaves nothing behind."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.usage.shops import SHOPS

_SHOP = st.sampled_from(list(SHOPS.values()))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(shop=_SHOP, is_user=st.booleans(), start=st.floats(0, 1), length=st.integers(1, 12))
def test_a_cut_anywhere_names_no_stranger(told, shop, is_user, start, length):
    path = shop.user if is_user else shop.home
    text = shop.files[path]
    cut = int(start * (len(text) - 1))
    sentences = told(shop.files, {path: text[:cut] + text[cut + length :]})
    assert not [sentence for sentence in sentences if "`other." in sentence.lower()]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(shop=_SHOP, blank_lines=st.integers(1, 3))
def test_blank_lines_leave_nothing_behind(told, shop, blank_lines):
    spread = ("\n", "\n" * (1 + blank_lines))
    assert told(shop.files, {shop.home: spread, shop.user: spread}) == []
