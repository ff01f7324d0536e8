"""Our splitting of words against that of the library which wrote the vocabulary."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import ByteLevelBPETokenizer, SentencePieceUnigramTokenizer

from faultcast.models.scorers.ada4dp.encoders import _learn_vocabulary
from faultcast.models.scorers.ada4dp.subwords import Subwords
from faultcast.syntax.languages.source import Tokens

WORDS = Path(__file__).read_text("utf-8").split()


@cache
def learned(kind):
    if kind == "plain":
        return _learn_vocabulary([Tokens(tuple(WORDS), ())] * 3, 300)
    tokenizer = ByteLevelBPETokenizer() if kind == "bytes" else SentencePieceUnigramTokenizer()
    options = {} if kind == "bytes" else {"unk_token": "<unk>", "special_tokens": ["<unk>"]}
    tokenizer.train_from_iterator(WORDS * 3, 400, show_progress=False, **options)
    return tokenizer


@pytest.mark.parametrize("kind", ["plain", "bytes", "unigram"])
@given(
    st.lists(
        st.sampled_from([*WORDS[:60], " a", "_", "42", "\u00e9", "\u65e5\u672c", "$"]),
        min_size=1,
        max_size=4,
    )
)
def test_a_word_gets_the_librarys_ids(kind, parts):
    word, tokenizer = " " + "".join(parts).strip(), learned(kind)
    expected = tokenizer.encode(word, add_special_tokens=False).ids
    assert Subwords(tokenizer.to_str()).encode(word) == expected
