"""The repository's source files at one commit, and the search for those that hold a word."""

import re
from collections.abc import Callable, Collection, Iterable

from faultcast.mining.git.tree import Tree
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.limits import MAX_SEARCH_HITS
from faultcast.syntax.languages.registry import SOURCE_GLOBS, is_read, language_of
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.names.file_names import FileNames


class Search:
    """The files that mention each word, in the commit that holds the change."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._hits: dict[str, list[str]] = {}

    def run(self, words: Collection[str], folder: str) -> None:
        """One pass over the repository, so ask for all words at once. `folder` ends with "/"."""
        wanted = {word for word in words if word not in self._hits}
        start = re.sub(r"[][*?\\:]", r"\\\g<0>", folder)
        globs = [glob.replace("*", f"{start}*") for glob in SOURCE_GLOBS]
        paths = self._tree.mentioning(wanted, globs)[:MAX_SEARCH_HITS]
        self._hits |= {word: [] for word in wanted}
        for path in paths:
            text = self._tree.read(path)
            for word in wanted:
                if word.encode() in text:
                    self._hits[word].append(path)

    def hits(self, word: str) -> list[str]:
        """Empty for a word that was not searched for."""
        return self._hits.get(word, [])


class SourceTree:
    """Snapshots of several commits share `opened`, so that a file is parsed once."""

    def __init__(
        self,
        tree: Tree,
        scope: Scope,
        search: Search,
        opened: dict[tuple[str, str], FileNames],
        changed: Collection[str],
        spend: Callable[[int], None],
    ) -> None:
        self.tree = tree
        self._scope = scope
        self._search = search
        self._opened = opened
        self._changed = changed
        self._spend = spend

    def file(self, path: str) -> FileNames | None:
        if not (is_read(path) and (blob := self.tree.blobs.get(path))):
            return None
        if (path, blob) not in self._opened:
            source = SourceFile(language_of(path), lambda: self.tree.read(path))
            self._opened[path, blob] = FileNames(path, source, self._spend)
        return self._opened[path, blob]

    def files(self, paths: Iterable[str], family: str) -> list[FileNames]:
        found = map(self.file, dict.fromkeys(paths))
        return [file for file in found if file and file.rules.family == family]

    def can_see(self, user: FileNames, other: FileNames) -> bool:
        """Production code cannot use what tests declare, such as a stand-in for a library."""
        reason = self._scope.skip_reason
        return reason(other.path) is not SkipReason.TEST or reason(user.path) is not None

    def files_with(self, word: str, like: FileNames) -> list[FileNames]:
        """The files of this one's family that are known to mention the word.

        These are all of them only if the word was searched for.
        """
        extensions = {like.path.rpartition(".")[2], "java", "kt"}
        named = (path for end in sorted(extensions) for path in self.tree.named(f"{word}.{end}"))
        paths = [*named, *self._changed, *self._search.hits(word)]
        return [file for file in self.files(paths, like.rules.family) if file.mentions(word)]
