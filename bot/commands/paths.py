"""The paths that choose changes in `faultcast score --each [REPO] [PATH]...`."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from faultcast.bot.report.schema import Report
from faultcast.mining.support.errors import FaultcastError


def split_arguments(first: Path, others: Sequence[Path]) -> tuple[Path, list[str]]:
    """The repository, and the paths from its root.

    The first argument is a path too if it lies inside a working tree, as in `-- src/cart`.
    """
    place = first.resolve()
    if first == Path() and not others:
        return first, []
    holder = next((folder for folder in (place, *place.parents) if _is_repository(folder)), place)
    if holder == place or not (holder / ".git").exists() or ".git" in place.parts:
        return first, [_from_root(path, place, place) for path in others]
    if not (place.exists() or Path.cwd().is_relative_to(holder)):
        return first, []  # a repository's name that is mistyped, which opening it reports
    return holder, [_from_root(path, Path.cwd(), holder) for path in (first, *others)]


def touches(report: Report, paths: Sequence[str]) -> bool:
    """Whether the change touches one of these files, folders or globs."""
    changed = [file.path for file in report.files]
    changed += [file.path for file in report.skipped] + [file.path for file in report.unassessed]
    return any(
        path in (".", file) or file.startswith(f"{path}/") or fnmatchcase(file, path)
        for file in changed
        for path in paths
    )


def _is_repository(folder: Path) -> bool:
    is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    return is_bare or (folder / ".git").exists()


def _from_root(path: Path, start: Path, root: Path) -> str:
    place = (start / path).resolve()
    if not place.is_relative_to(root.resolve()):
        raise FaultcastError(f"{path} lies outside the repository {root}. Check the path.")
    return place.relative_to(root.resolve()).as_posix()
