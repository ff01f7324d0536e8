"""Reads the frames of a stack trace, and finds each in the repository.

Every runtime prints a frame as a file and a line, with the function's name on that line or on the
line above. So one pattern serves them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from faultcast.mining.scope.pasted_paths import closest_paths
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.languages.registry import is_read, language_of, stem_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.outline import outline

MAX_FRAMES = 12  # of the repository's own code
_NEARBY = 300  # characters around a file's name, in which its function's name may stand
_PLACE = re.compile(
    r"""(?<![^\s"'(\[<=,])(?P<path>[^\s"'()\[\]<>=,]{1,400}\.[a-z]{1,4})(?:\?[\w=&]*)?"""
    r"""(?:", line |:line |:|\()(?P<line>\d{1,7})"""
)
_JVM_CLASS = re.compile(
    r"(?<![\w.])([\w.]+)\.[\w$]+\.[\w$<>-]+\($"
)  # its package, just before the file
_DOTNET_FRAME = re.compile(r"\bat ((?:[\w`+<>]+\.)+)[\w<>\[\],]+\([^:]*\)\s*$")  # with no symbols
_CAUSE = re.compile(r"\bCaused by:")
_WORD = re.compile(r"~?\w+")


class PrintedFrame(NamedTuple):
    path: str
    line: int
    words: frozenset[str]  # one of them is the function's name
    package: str = ""


class Frame(Struct, frozen=True):
    """A frame in the repository's production code."""

    number: int  # among all frames of the trace; the innermost is 1
    path: str
    file: SourceFile
    function: str | None
    line: int
    key: bytes  # of the code at that line, or empty if the trace's line number does not fit


def printed_frames(text: str) -> list[PrintedFrame]:
    """The innermost first, starting with the root cause of a chain of exceptions."""
    frames = [frame for part in _CAUSE.split(text)[::-1] for frame in _frames_in(part)]
    is_python = [frame.path.endswith(".py") for frame in frames]
    return frames[::-1] if 2 * sum(is_python) > len(frames) else frames


def _frames_in(text: str) -> Iterator[PrintedFrame]:
    above = ""  # the line before, unless it was a whole frame itself
    for line in text.splitlines():
        places = [place for place in _PLACE.finditer(line) if is_read(place["path"])]
        for place in places:
            before = line[max(0, place.start() - _NEARBY) : place.start()]
            function, _, path = (
                place["path"].rpartition("@") if "://" in place["path"] else ("", "", place["path"])
            )
            around = f"{above} {before} {function} {line[place.end() : place.end() + _NEARBY]}"
            package = found[1] if (found := _JVM_CLASS.search(before)) else ""
            yield PrintedFrame(path, int(place["line"]), frozenset(_WORD.findall(around)), package)
        dotnet = None if places else _DOTNET_FRAME.search(line[:_NEARBY])
        if dotnet:
            owner = _WORD.findall(re.sub(r"`\d+|[+<].*", "", dotnet[1]))[-1:]
            yield PrintedFrame(f"{''.join(owner)}.cs", 0, frozenset(_WORD.findall(dotnet[0])))
        above = "" if places or dotnet else line[:_NEARBY]


def locate(view: RepositoryView, printed: list[PrintedFrame], paths: list[str]) -> list[Frame]:
    """The frames that lie in these files, each function once."""
    by_stem = defaultdict(list)
    for path in paths:
        by_stem[stem_of(path)].append(path)
    files: dict[str, SourceFile] = {}
    found: dict[tuple[str, str | None], Frame] = {}
    for frame in dict.fromkeys(printed):
        namesakes = by_stem[stem_of(frame.path.replace("\\", "/"))]
        pasted = "/".join([*filter(None, frame.package.split(".")), frame.path])
        fitting = closest_paths(pasted, namesakes)
        for path, text in view.read(fitting or namesakes, MAX_FRAMES).items():
            file = files.setdefault(path, SourceFile.of(language_of(path), text))
            function, line = _function_of(file, frame)
            is_named = function in frame.words and _may_be(frame, text)
            if is_named or fitting == [path]:
                number = printed.index(frame) + 1
                key = _key_at(file, line) if line == frame.line else b""
                found.setdefault((path, function), Frame(number, path, file, function, line, key))
                break
        if len(found) == MAX_FRAMES:
            break
    return list(found.values())


def without_folders(text: str) -> str:
    """Another machine's folders say nothing about a change, though they may match its words."""
    return _PLACE.sub(lambda place: re.split(r"[/\\]", place["path"])[-1] + " ", text)


def _key_at(file: SourceFile, line: int) -> bytes:
    return b"".join(file.language.lexer.lex(file.text + b"\n").keys[line - 1 : line])


def _may_be(frame: PrintedFrame, text: bytes) -> bool:
    """A build may move a file, as from `src` to `dist`. Another library's file is not that one."""
    if frame.package:
        return f"package {frame.package}".encode() in text
    return not re.search(r"-packages\b|/lib/python|/pkg/mod/|\.cargo|/rustc/|^node:", frame.path)


def _function_of(file: SourceFile, frame: PrintedFrame) -> tuple[str | None, int]:
    """A trace may come from another version, so the function's name counts before the line."""
    at_line = function_at(file, frame.line)
    if not (at_line and at_line.name in frame.words):
        named = [function for function in outline(file) if function.name in frame.words]
        if named:
            best = min(
                named,
                key=lambda function: (
                    function.name == function.owner,
                    abs(function.start - frame.line),
                ),
            )
            return best.name, best.start
    return at_line.name if at_line else None, frame.line
