"""Forecasts at past commits, each with the functions that changes touched before and after it.

The labels owe nothing to Faultcast's own way of following functions. Each line is tagged with its
function at the cut, and the tags are carried through git's patches, forwards or backwards.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from faultcast.bot.commands.forecast import ForecastRun, run_forecast
from faultcast.bot.workspace.opening import Workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.plain_labels import is_plain_fix
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patch_parser import Hunk, parse_hunks
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.times import YEAR
from faultcast.mining.versions.functions import VersionFunctions, functions_of
from faultcast.syntax.languages.registry import SOURCE_GLOBS

TUNED_ON = """jhy+jsoup google+gson apache+commons-compress resilience4j+resilience4j pallets+click
encode+httpx scrapy+scrapy mochajs+mocha colinhacks+zod vuejs+core junegunn+fzf libuv+libuv
sharkdp+fd hyperium+hyper"""
JUDGED_ON = """FasterXML+jackson-core coil-kt+coil pallets+werkzeug preactjs+preact honojs+hono
gin-gonic+gin caddyserver+caddy serilog+serilog jqlang+jq gabime+spdlog BurntSushi+ripgrep"""
_CUTS = (0.5, 0.65, 0.8)  # shares of the changes
_NO_FUNCTION = -1
_COMMENT_STARTS = (b"//", b"/*", b"* ", b"*/", b"# ")


class Touch(Struct, frozen=True):
    """What one change edited of the code at the cut."""

    functions: set[int]
    files: set[int]
    is_fix: bool
    is_plain_fix: bool


class Cut(Struct, frozen=True):
    commit: str
    paths: Sequence[str]
    file_risks: np.ndarray
    file_columns: dict[str, np.ndarray]
    functions: VersionFunctions
    before: list[Touch]  # in the year before
    after: list[Touch]


def cuts_of(opened: Workspace) -> list[Cut]:
    cache = Cache(opened.repository.scratch / "cache")
    opened = replace(opened, options=replace(opened.options, cache=cache))
    line = [it for it in walk_changes(opened.repository, opened.until, None) if not it.depth]
    chosen = [line[int(share * len(line))] for share in _CUTS]
    runs = [
        run_forecast(replace(opened, until=change.commit), None, False)
        for change in chosen
        if change.time + YEAR <= line[-1].time
    ]
    whole = build_dataset(opened.repository, opened.until, opened.options)
    return [_cut(run, whole, cache) for run in runs]


def _cut(run: ForecastRun, whole: Dataset, cache: Cache) -> Cut:
    repository = run.workspace.repository
    functions = functions_of(repository, run.dataset, run.version, cache)
    at, times = run.version.change, whole.history.changes.time
    year = [
        number
        for number, change in enumerate(whole.changes)
        if not change.depth and abs(times[number] - times[at]) <= YEAR
    ]
    before, after = [it for it in year[::-1] if it <= at], [it for it in year if it > at]
    return Cut(
        run.workspace.until,
        run.version.paths,
        run.prediction.risks,
        run.prediction.columns,
        functions,
        list(_touches(run, functions, whole, before, backwards=True)),
        list(_touches(run, functions, whole, after, backwards=False)),
    )


def _touches(
    run: ForecastRun,
    functions: VersionFunctions,
    whole: Dataset,
    numbers: list[int],
    *,
    backwards: bool,
) -> Iterator[Touch]:
    sizes = [len(run.dataset.history.files[file].marks) for file in run.version.files]
    tags = [[_NO_FUNCTION] * size for size in sizes]
    for function, span in enumerate(
        zip(functions.row, functions.start, functions.end, strict=True)
    ):
        row, start, end = span
        tags[row][start - 1 : end] = [function] * (end - start + 1)
    rows = {path: row for row, path in enumerate(run.version.paths)}
    pairs = [(whole.changes[it].commit, whole.changes[it].parent) for it in numbers]
    streamed = stream_patches(run.workspace.repository, pairs, SOURCE_GLOBS)
    for number, patches in zip(numbers, streamed, strict=True):
        touched, files = set(), set()
        for patch in patches:
            source, target = (patch.path, patch.old_path)[:: 1 if backwards else -1]
            if (row := rows.pop(source, None)) is None:
                continue
            rows[target] = row
            for hunk in reversed(list(parse_hunks(patch.body))):
                inside = _carry(tags[row], hunk, backwards)
                if _code(hunk.old_text) != _code(hunk.new_text):
                    touched |= inside
                    files.add(row)
        if files and not whole.history.changes.discounted[number]:
            is_fix, change = bool(whole.history.changes.is_fix[number]), whole.changes[number]
            yield Touch(touched - {_NO_FUNCTION}, files, is_fix, is_plain_fix(change))


def _carry(tags: list[int], hunk: Hunk, backwards: bool) -> set[int]:
    """Apply a hunk to a file's tags. Returns the functions that it lies in."""
    start, count, new_count = (
        (hunk.new_start, hunk.new_count, hunk.old_count)
        if backwards
        else (hunk.old_start, hunk.old_count, hunk.new_count)
    )
    old = tags[start : start + count]
    if not old:  # an insertion lies in a function only if both its neighbours do
        around = tags[max(0, start - 1) : start + 1]
        old = around[:1] if len(set(around)) == 1 else [_NO_FUNCTION]
    tags[start : start + count] = [old[at * len(old) // new_count] for at in range(new_count)]
    return set(old)


def _code(text: bytes) -> bytes:
    lines = (line.strip() + b" " for line in text.split(b"\n"))
    return b"".join(b"".join(it.split()) for it in lines if not it.startswith(_COMMENT_STARTS))
