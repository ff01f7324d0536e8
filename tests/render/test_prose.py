"""A check's sentence as Markdown."""

import pytest

from faultcast.bot.report.render.escape import prose


@pytest.mark.parametrize("sentence", ["at line 4 (in `pay`), but not", "at line 4 (in `a b`)."])
def test_a_quotation_may_end_a_remark_in_brackets(sentence):
    assert prose(sentence) == sentence
