"""The scratch copy of the project, in which edits are undone and tests run."""

import os
import posixpath
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from faultcast.bot.verify.copying import Move, copy_tree, is_installed
from faultcast.bot.verify.janitor import Janitor, hire_janitor
from faultcast.mining.git import checkout
from faultcast.mining.git.repository import Origin, Repository
from faultcast.syntax.languages.registry import extension_of, folder_of_language, is_read

_HEADERS = ("h", "hh", "hpp", "hxx")


class Scratch(Struct, frozen=True):
    folder: Path  # It holds the copy, and all else that the runs leave behind.
    move: Move
    start: Path  # The folder of the copy in which the command starts.
    sources: Set[str]  # the paths of the project's own files
    janitor: Janitor

    def files_in(self, folder: str) -> list[str]:
        paths = (path for path in self.sources if posixpath.dirname(path) == folder)
        return sorted(filter(self.has, paths))

    def has(self, path: str) -> bool:
        """A link does not count, since writing to it could reach a file of the user's."""
        file = self.move.copy / path
        return file.is_file() and file.resolve() == file

    def read(self, path: str) -> bytes:
        return (self.move.copy / path).read_bytes()

    @contextmanager
    def altered(self, files: Mapping[str, bytes]) -> Iterator[None]:
        """Give these files of the copy other contents for a while."""
        originals = {path: self.read(path) for path in (*files, *self._includers(files))}
        for path, text in (originals | dict(files)).items():
            self._write(path, text)
        yield
        for path, text in originals.items():
            self._write(path, text)

    def _includers(self, paths: Iterable[str]) -> list[str]:
        """Many Makefiles do not know which files include a header, so those get a new time too."""
        headers = [
            os.fsencode(posixpath.basename(path))
            for path in paths
            if extension_of(path) in _HEADERS
        ]
        return [
            path
            for path in (self.sources if headers else ())
            if is_read(path) and folder_of_language(path) in ("c", "cpp") and self.has(path)
            if any(map(self.read(path).__contains__, headers))
        ]

    def _write(self, path: str, text: bytes) -> None:
        file = self.move.copy / path
        status = file.stat()
        file.unlink()
        file.write_bytes(text)
        file.chmod(status.st_mode)
        # Python's cache knows a file by its size and whole seconds, so no second is used twice.
        stamp = max(time.time(), int(status.st_mtime) + 1)
        os.utime(file, (stamp, stamp))


@contextmanager
def scratch_copy(
    repository: Repository, folder: Path, head: str, contents: str, *, is_on_disk: bool
) -> Iterator[Scratch]:
    """Copy the working tree around `folder`, and give the copy the files of the commit `contents`.

    `is_on_disk` says that the working tree already has exactly those files.
    """
    top = checkout.top_folder(repository, folder)
    scratch = Path(tempfile.mkdtemp(prefix="faultcast-")).resolve()
    with hire_janitor(scratch, also_after_a_kill=repository.scratch) as janitor:
        original = top or folder.resolve()
        move = Move(original, scratch / "copy" / original.name, _aliases(original, folder))
        move.copy.mkdir(parents=True)
        sources = checkout.start_repository(move.copy, repository, head, contents)
        if top is None:
            checkout.write_differing_files(move.copy, {})
        else:
            copy_tree(move, sources, left_out=scratch)
            _link_outer_packages(move)
            if not is_on_disk:
                _switch_files(move.copy, replace(repository.origin, path=top), sources)
        start = move.copy / folder.resolve().relative_to(original)
        yield Scratch(scratch, move, start, sources, janitor)


def _aliases(original: Path, folder: Path) -> frozenset[Path]:
    """Tools record the folder as the user's shell spells it, which may be through a link."""
    current = Path(os.environ.get("PWD", "")).absolute()
    paths = (path for start in (current, current / folder) for path in (start, *start.parents))
    return frozenset(path for path in paths if path != original and path.resolve() == original)


def _link_outer_packages(move: Move) -> None:
    """Node looks for packages in the folders above too, which a nested worktree relies on."""
    folders = (parent / "node_modules" for parent in move.original.parents)
    if outer := next((folder for folder in folders if folder.is_dir()), None):
        (move.copy.parent / outer.name).symlink_to(outer)


def _switch_files(copy: Path, working_tree: Origin, sources: set[str]) -> None:
    """Untracked code goes too, since a test that is not part of the change must have no say."""
    present = checkout.clean_files(working_tree)
    untracked = checkout.untracked_files(working_tree)
    stray_code = [path for path in untracked if is_read(path) and not is_installed(path)]
    for path in {*present, *stray_code} - sources:
        file = copy / path
        if file.parent.resolve().is_relative_to(copy) and not file.is_dir():
            file.unlink(missing_ok=True)
    checkout.write_differing_files(copy, present)
