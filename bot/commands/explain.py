"""`faultcast explain`: finds the file or function that the user means. `story.py` tells of it."""

import os
import posixpath
import re
from pathlib import Path

from msgspec.structs import replace

from faultcast.bot.commands.forecast import check_since, choose_model, run_forecast
from faultcast.bot.commands.story import Subject, story_without_mining, whole_story
from faultcast.bot.messages.logs import without_tracker_hint
from faultcast.bot.report.forecast.schema import Story
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.dataset.checkpoints import Checkpoints
from faultcast.mining.git.tree import Tree
from faultcast.mining.git.uncommitted import uncommitted_tree
from faultcast.mining.history.contents import blob_skip_reason
from faultcast.mining.history.rules import read_rules
from faultcast.mining.lines.edits import source_file
from faultcast.mining.scope.pasted_paths import closest_paths
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at

_PLACE = re.compile(r"(.+?)(?::(\d{1,9})(?:[:-]\d+)?)?", re.DOTALL)  # a column or an end may follow
# With more changes than this still to be mined, a function's story does not wait for that.
MAX_UNMINED_CHANGES = 3000


def explain_place(
    source: Source,
    place: str,
    model: Path | None,
    use_cache: bool = False,
    since: str | None = None,
) -> Story:
    """The story of PATH or PATH:LINE. With no revision, LINE counts in the file on disk."""
    if not (named := _PLACE.fullmatch(place)):
        raise FaultcastError("Name a file to explain, such as src/Cart.java:41.")
    source = source if source.until else replace(source, until="HEAD", is_checkout=True)
    with open_workspace(source) as workspace:
        check_since(workspace, since)
        repository, until, options = workspace.repository, workspace.until, workspace.options
        rules = read_rules(repository, until, options.scope, options.cache)
        path = _find(workspace, rules.scope, named[1])
        line = int(named[2]) if named[2] else None
        file = None if line is None else _read(workspace, path, line, on_disk=source.is_checkout)
        subject = Subject(path, line, file, function_at(file, line) if file and line else None)
        checkpoints = Checkpoints.find(repository, until, rules, options.cache)
        if subject.function and checkpoints.changes_behind() > MAX_UNMINED_CHANGES:
            blob = repository.files_at(until)[path]
            if blob_skip_reason(repository.blobs, rules.scope, path, blob):
                raise _not_read(path, "generated or unreadable")
            chosen = choose_model(workspace, model, use_cache)
            return story_without_mining(workspace, rules, chosen, subject, since)
        with without_tracker_hint():
            run = run_forecast(workspace, model, use_cache)
        if path not in run.version.paths:
            raise _not_read(path, "generated or unreadable")
        return whole_story(run, rules, subject, since)


def _find(workspace: Workspace, scope: Scope, typed: str) -> str:
    """Finds a file by its path from here or from the root, or by the ending of a pasted path."""
    repository, folder = workspace.repository, workspace.repository.origin.path
    name = typed
    if Path(typed).is_absolute() or (Path(typed).exists() and not (folder / typed).exists()):
        name = os.path.relpath(Path(typed).resolve(), folder.resolve())
    name = posixpath.normpath(name.replace(os.sep, "/"))
    from_here = posixpath.normpath(repository.origin.git("rev-parse", "--show-prefix") + name)
    tree = Tree(repository, workspace.until)
    namesakes = tree.named(posixpath.basename(name.replace("\\", "/")))
    exact = [path for path in (from_here, name) if path in namesakes]
    fitting = exact[:1] or closest_paths(typed if name.startswith("../") else name, namesakes)
    if not fitting:
        raise FaultcastError(
            f"Commit {workspace.until[:7]} has no file {typed!r}. Check the path, or name another "
            "commit with --at. A file has a story once it is committed."
        )
    match [path for path in fitting if not scope.skip_reason(path)]:
        case []:
            raise _not_read(fitting[0], str(scope.skip_reason(fitting[0])))
        case [path]:
            return path
        case several:
            both = " and ".join(map(printable, several[:2]))
            raise FaultcastError(f"{typed!r} fits both {both}. Write more of the path.")


def _not_read(path: str, why: str) -> FaultcastError:
    return FaultcastError(f"{printable(path)} is not production code that Faultcast reads ({why}).")


def _read(workspace: Workspace, path: str, line: int, *, on_disk: bool) -> SourceFile:
    repository, commit = workspace.repository, workspace.until
    edited = uncommitted_tree(repository, commit, staged=False) if on_disk else None
    blob = (edited and repository.blobs.find(edited, path)) or repository.blobs.find(commit, path)
    if not blob or repository.blobs.read_small([blob]) == [None]:
        raise _not_read(path, "unreadable")
    file = source_file(repository.blobs, path, blob)
    last = len(file.lines) if file.lines[-1] else len(file.lines) - 1
    if not 0 < line <= last:
        raise FaultcastError(f"{printable(path)} has lines 1 to {last}, and no line {line}.")
    return file
