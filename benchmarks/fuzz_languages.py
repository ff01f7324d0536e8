"""Feeds generated input to every lexer and grammar: python -m benchmarks.fuzz_languages

Inputs are runs of the marks that lexers look for, and the contract's samples with random edits.
Each must lex line by line as it does whole, parse, and compare with another version of itself.
"""

import time
import tomllib
from collections import Counter
from difflib import SequenceMatcher
from functools import cache
from io import BytesIO
from pathlib import Path
from random import Random
from typing import cast

import click

from benchmarks.markdown import table
from faultcast.bot.report.sentences.wording import check_text
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.git.patch_parser import Hunk, Patch
from faultcast.mining.lines.edits import FileEdit, lex_edit, recover_marks
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.syntax.differences.comparing import compare
from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.generated import looks_generated
from faultcast.syntax.languages.lexing import IN_CODE, OPAQUE, Lexer
from faultcast.syntax.languages.registry import LANGUAGES, language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.sameness import mean_the_same

SAMPLES = Path(__file__).parents[1] / "tests" / "contracts" / "samples"
MARKS = [
    *rb"""" ' ` \ / * # $ @ { } ( ) [ ] < > = ; : , . ? ! /* */ // ${ {{ }} a 1 r b f R""".split(),
    *rb'''""" $" @" $@" r" r#" "# f" R"( )" R"x( )x" \" \' 'a' /a/ //go:a #region'''.split(),
    *(b"'''", b"import a;", b'import "a"', b"use a;", b"using a;", b"#include <a>", b"#define F("),
    *(b"\n#[cfg(test)]\nmod t {\n", b"\n}\n", b"generated", "é".encode(), b"\xff", b"\0", b"\x12"),
    *(b"\n", b"\n", b"\n", b"\r\n", b"\r", b"\\\n", b" ", b" ", b"\t", b"\xef\xbb\xbf"),
]
WORDS = b"if else return break try catch throw && || ! == < <= = += null 0 count limit f( ) => ?"


def path_of(entry: str) -> str:
    return f"a.{LANGUAGES[entry].split()[0]}"


@cache
def sample_of(entry: str) -> bytes:
    code: str = tomllib.loads((SAMPLES / f"{entry.replace(':', '.')}.toml").read_text())["code"]
    return code.encode()


def jumble(random: Random) -> bytes:
    """A few of the marks, so that they meet each other often."""
    marks = [*random.sample(MARKS, random.randint(2, 8)), b"\n"]
    return b"".join(random.choices(marks, k=random.randint(1, 40))) + b"\n"


def mutated(text: bytes, random: Random) -> bytes:
    """Mostly edits of whole lines and words, which often leave code that parses."""
    lines = BytesIO(text).readlines()
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(lines)), random.randrange(len(lines))
        words = lines[at].removesuffix(b"\n").split(b" ")
        place, kind = random.randrange(len(words)), random.randrange(6)
        if kind == 0 and len(lines) > 1:
            del lines[at]
        elif kind == 1:
            lines.insert(at, lines[other])
        elif kind == 2:
            lines[at], lines[other] = lines[other], lines[at]
        else:
            word = random.choice(MARKS if kind == 3 else [b"", *WORDS.split()])
            words[place : place + random.randint(0, 1)] = [word]
            lines[at] = b" ".join(words) + b"\n"
    return b"".join(lines)


def check_lexer(lexer: Lexer, text: bytes) -> None:
    """`text` ends with a newline."""
    whole, lines = lexer.lex(text), BytesIO(text).readlines()
    assert len(whole.keys) == len(whole.states) == whole.code.count(b"\n") == len(lines), text
    for start, state in enumerate([IN_CODE, *whole.states[:-1]]):
        if state != OPAQUE:
            rest = lexer.lex(b"".join(lines[start:]), state)
            assert rest.keys == whole.keys[start:], (text, start)
            assert rest.states == whole.states[start:] or lexer.inline_tests, (text, start)


def growth(path: str, start: bytes, unit: bytes, size: int) -> float:
    """The CPU seconds for all that reads a history, on `start` and `size` bytes of `unit`."""
    language, text = language_of(path), start + unit * (size // len(unit)) + b"\n"
    began = time.process_time()
    code = language.lexer.lex(text).code
    language.declared_names(code), language.token.findall(code), looks_generated(language, text)
    return time.process_time() - began


def check_grammar(path: str, text: bytes) -> None:
    language = language_of(path)
    source, last = SourceFile.of(language, text), text.count(b"\n") + 1
    looks_generated(language, text)
    facts = source.facts
    assert FileFacts.from_json(facts.to_json()) == facts, text
    assert 0 <= facts.loc <= len(text) and 0 <= facts.wmc <= facts.rfc, text
    assert all(1 <= line <= last for line in source.tokens().lines), text
    function = function_at(source, last // 2)
    assert function is None or 1 <= function.start <= function.end <= last, text


class _Texts:
    """Stands for git's blobs: a text is its own id."""

    def read(self, blob: str) -> bytes:
        return blob.encode("latin-1")


def edit_of(path: str, before: bytes, after: bytes) -> FileEdit:
    """An empty text stands for a file that is not there."""
    old, new = BytesIO(before).readlines(), BytesIO(after).readlines()
    hunks = [
        Hunk(a, b - a, c, d - c, b"".join(old[a:b]), b"".join(new[c:d]))
        for action, a, b, c, d in SequenceMatcher(None, old, new, False).get_opcodes()
        if action != "equal"
    ]
    patch = Patch(
        path, path, before.decode("latin-1") or None, after.decode("latin-1") or None, b""
    )
    marks = recover_marks(language_of(path).lexer.lex(before))
    return lex_edit(cast(BlobReader, _Texts()), patch, hunks, marks)


def check_comparison(path: str, before: bytes, after: bytes) -> int:
    """Returns the number of findings."""
    edits = [edit := edit_of(path, before, after)]
    trace_lines(edits, 0, Tracing.SEE_THROUGH)
    mean_the_same(edit.before, edit.after)
    checks = [each for each in compare([edit.as_diff()]).differences if each.description]
    for text in (check_text(check.description, None) for check in checks):
        is_sentence = text.endswith(".") and "\n" not in text and len(text) < 700
        assert is_sentence and text.count("`") % 2 == 0 and "``" not in text, (text, after)
    return len(checks)


def fuzz_once(entry: str, random: Random) -> int:
    path, sample = path_of(entry), sample_of(entry)
    before = mutated(sample, random) if random.random() < 0.3 else sample
    after, jumbled = mutated(before, random), jumble(random)
    for text in (after, jumbled):
        check_lexer(language_of(path).lexer, text)
        check_grammar(path, text)
    check_comparison(path, jumbled, mutated(jumbled, random))
    return check_comparison(path, before, after)


@click.command()
@click.option("--seconds", default=30.0, help="CPU time for each language.")
@click.option("--seed", default=0)
def main(seconds: float, seed: int) -> None:
    rows = []
    for entry in LANGUAGES:
        random, counts, end = (
            Random(f"{seed} {entry}"),
            Counter[str](),
            time.process_time() + seconds,
        )
        while time.process_time() < end:
            counts.update(rounds=1, findings=fuzz_once(entry, random))
        rows.append([entry, f"{counts['rounds']:,}", f"{counts['findings']:,}"])
    click.echo(table("Generated input, with no failure", ["Language", "Rounds", "Findings"], rows))


if __name__ == "__main__":
    main()
