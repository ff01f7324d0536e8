"""Real files, and the comparison of two texts as `score` makes it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.fuzz_languages import edit_of
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.clock import Clock
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.rules import read_rules
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.mining.scope.production import Scope
from faultcast.models.scoring.comparison import compare_change
from faultcast.syntax.differences.records import Comparison

_SIZES = range(1500, 40_000)  # in bytes


def production_files(path: Path, count: int, random: Random) -> Iterator[tuple[str, bytes]]:
    """Some files of ordinary size from the default branch, with their paths."""
    with open_repository(path) as repository:
        tip = repository.default_branch()
        scope = read_rules(repository, tip, Scope()).scope
        names = repository.git("ls-tree", "-r", "-z", "--name-only", tip).split("\0")
        names = [name for name in names if not scope.skip_reason(name)]
        random.shuffle(names)
        blobs = repository.blobs
        texts = ((name, blobs.read_small([blobs.find(tip, name)])[0] or b"") for name in names)
        fitting = ((name, text) for name, text in texts if len(text) in _SIZES and text.isascii())
        yield from islice(((name, text.replace(b"\r\n", b"\n")) for name, text in fitting), count)


def compare_texts(path: str, before: bytes, after: bytes) -> Comparison:
    edits = [edit_of(path, before, after)]
    trace_lines(edits, 0, Tracing.SEE_THROUGH)
    return compare_change(TracedChange(Change("", 0, "", ""), Clock(), [], edits))
