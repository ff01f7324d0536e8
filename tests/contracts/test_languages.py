"""What every language must do. Its sample is `samples/FOLDER.txt`."""

from pathlib import Path

import pytest

from faultcast.mining.languages.interface import TOKEN_KINDS
from faultcast.mining.languages.lexing import IN_CODE
from faultcast.mining.languages.registry import LANGUAGES, load_language
from faultcast.mining.languages.source import SourceFile


@pytest.fixture(params=LANGUAGES)
def sample(request):
    text = (Path(__file__).parent / "samples" / f"{request.param}.txt").read_bytes()
    return SourceFile.of(load_language(request.param), text)


def test_comments_are_no_code_and_strings_are(sample):
    code = b"".join(sample.language.lex(sample.text, IN_CODE).keys)
    assert (b"remark" in code, b"literal" in code) == (False, True)


def test_lexing_can_start_at_any_line(sample):
    lex, lines = sample.language.lex, sample.text.splitlines(keepends=True)
    whole = lex(sample.text, IN_CODE)
    for start in range(1, len(lines)):
        assert lex(b"".join(lines[start:]), whole.states[start - 1]).keys == whole.keys[start:]


def test_functions_words_and_size(sample):
    assert not sample.tree.root_node.has_error
    assert [function.name for function in sample.functions] == ["take", "restock"]
    assert {"method take", "if", "return", ".record"} <= set(sample.tokens().words)
    assert sample.facts.wmc == 2


def test_every_kind_of_token_is_listed(sample):
    assert tuple(sample.language.token_kinds) == TOKEN_KINDS
