"""Finds which files use which, to correct what their names suggest.

A file that production code imports is production code. A file that is named like a helper for
tests, and that only tests import, is a test.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from faultcast.mining.git.tree import Tree
from faultcast.mining.support.forking import in_halves
from faultcast.syntax.languages.imports import code_of, imports_of, name_rules, submodule
from faultcast.syntax.languages.registry import extension_of, language_of, stem_of
from faultcast.syntax.languages.skipping import SkipReason

# What production code imports from a vendor's or a generator's folder stays what it is.
OVERRULED_BY_USE = frozenset(
    {
        SkipReason.TEST,
        SkipReason.EXAMPLE,
        SkipReason.BENCHMARK,
        SkipReason.DESCRIPTOR,
        SkipReason.UNPUBLISHED,
    }
)
_NAMES_TYPES = frozenset({"java", "kt", "kts", "cs"})  # these use a class without naming its file
_SOURCE_SET = re.compile(r"(?:.*?/)??src/(?:(?:\w*[mM]ain|\w*[tT]est\w*|jmh|it)/)?|")
_ONLY_IN_TESTS = re.compile(rb"#\[cfg\((?!not\()[^\]]*\btest\b[^\]]*\]\s*(?:#\[.*\]\s*)*[^;{]*;")
_HELPER_NAME = re.compile(
    r"(?:^|[-_.])(?:tests?|test(?:util|helper)s?|mocks?|fixtures?)(?![a-z])"
    r"|(?:Tests?|Mocks?|Fixtures?)(?![a-z])"
)
_HELPER_FOLDER = re.compile(r"(?i)test[-_]?(?:util|helper|support|kit)s?|mocks?|fixtures")
# A search is many times as quick if its pattern starts with fixed text, so these stay apart.
_MAY_IMPORT = (
    *(rb"import", rb"require\s*\(", rb"include", rb"from\s*[\"']"),
    rb"\n[ \t]*+(?:pub\S* )?(?:use|mod) ",
)
_DECLARED_TYPE = r"{0}(?<!\w{0})\s+(\w+)"
_TYPE_KEYWORDS = ("class", "interface", "enum", "struct", "record", "object")
_FILES_AT_ONCE = 50
_MANY_FILES = 400  # for which it pays to read on two cores
_LONGEST_IMPORT = 4000  # bytes
_REMEMBERED = 1 << 16  # answers, since `score --each` asks about the same paths for each change

Unit = tuple[str, str]  # a family of languages, and a folder
References = dict[str, list[str]]  # by blob: the modules that it imports, or the types it names


class Uses:
    """The uses between the files of one commit. `known` gains what is read here."""

    def __init__(self, tree: Tree, known: References) -> None:
        self._tree, self._known = tree, known
        self.importers: set[str] = set()  # the files whose references were looked at
        self.unit_of = cache(self._unit_of)

    def reached(self, importers: Iterable[str], wanted: Collection[str]) -> set[str]:
        """Those of the wanted files that the importers use, directly or through each other."""
        found: set[str] = set()
        importers = list(importers)
        while importers:
            left = set(wanted) - found
            new = {path for _, path in self.between(importers, left)}
            new |= left.intersection(_implementations(importers))
            found |= new
            importers = list(new)
        return found

    def between(self, importers: Iterable[str], wanted: set[str]) -> Iterator[tuple[str, str]]:
        """Each importer with each of the wanted files that it uses."""
        wanted = {path for path in wanted if not is_built_apart(path)}
        by_unit: dict[Unit, dict[str, list[str]]] = {}
        for path in wanted:
            for word in words_for(path):
                by_unit.setdefault(self.unit_of(path), {}).setdefault(word, []).append(path)
        readers = [path for path in importers if self.unit_of(path) in by_unit] if wanted else []
        self._read(readers)
        self.importers.update(readers)
        for importer in readers:
            by_word = by_unit[self.unit_of(importer)]
            references = self._known[self._tree.blobs[importer]]
            if extension_of(importer) in _NAMES_TYPES:
                names = by_word.keys() & references
                found = [path for name in names for path in self._files_of_type(name, by_word)]
            else:
                modules = (module for module in references if _last_word(module) in by_word)
                found = [path for each in modules for path in self._files_of_module(importer, each)]
            yield from ((importer, path) for path in found if path in wanted and path != importer)

    def test_helpers(self, production: Collection[str], tests: Collection[str]) -> set[str]:
        """Those of the production files that serve tests alone."""
        named = {path for path in production if is_named_like_a_helper(path)}
        named -= self.reached((path for path in production if path not in named), named)
        named = {path for path in named if not self._is_exported(path)}
        helpers = {
            path for path in named if language_of(path).paths.holds_test_code(self._tree.read(path))
        }
        # A test that is named after a file tests it, and does not make it a helper.
        return helpers | {
            path
            for test, path in self.between([*tests, *helpers], named - helpers)
            if language_of(test).paths.tested_stem(stem_of(test)) != stem_of(path)
        }

    def _unit_of(self, path: str) -> Unit:
        """A file can use only those of its unit: its languages, and for some its source set."""
        family, extension = name_rules(path).family, extension_of(path)
        if extension not in _NAMES_TYPES:
            return family, ""
        folder = path
        while extension == "cs" and (folder := folder.rpartition("/")[0]):
            if any(other.endswith(".csproj") for other in self._tree.in_folder(folder)):
                return family, folder
        source_set = _SOURCE_SET.match(path)
        return family, source_set[0] if source_set else ""

    def _files_of_module(self, importer: str, module: str) -> Collection[str]:
        rules = name_rules(importer)
        found = rules.locate(importer, module, self._tree)
        # Which of several headers of one name is meant depends on the compiler's search path.
        is_in_doubt = rules.is_global and "/" not in module and len(self._tree.named(module)) > 1
        return () if is_in_doubt else found

    def _files_of_type(self, name: str, by_word: dict[str, list[str]]) -> Collection[str]:
        """Nothing if another file has that name too, since it may be the one that is meant."""
        paths = by_word.get(name, ())
        namesakes = sum(len(self._tree.named(f"{name}.{end}")) for end in _NAMES_TYPES if paths)
        return paths if namesakes <= len(paths) else ()

    def _is_exported(self, path: str) -> bool:
        """Whether a package.json above the file offers it to users."""
        offered = re.compile(
            rb'"(?:exports|bin|main)"\s*:(?:(?!"scripts"|"jest"|ependencies").)*?/(?:%b)[./"]'
            % b"|".join(re.escape(word.encode(errors="replace")) for word in _names_of(path)),
            re.DOTALL,
        )
        return any(
            path.startswith(manifest.removesuffix("package.json"))
            and offered.search(self._tree.read(manifest))
            for manifest in self._tree.named("package.json")
        )

    def _read(self, paths: Collection[str]) -> None:
        blobs, reader = self._tree.blobs, self._tree.repository.blobs

        def read(part: Sequence[str]) -> list[list[str]]:
            found: list[list[str]] = []
            for start in range(0, len(part), _FILES_AT_ONCE):
                batch = part[start : start + _FILES_AT_ONCE]
                texts = reader.read_small([blobs[path] for path in batch])
                found += map(references_in, batch, (text or b"" for text in texts))
            return found

        unread = [path for path in paths if blobs[path] not in self._known]
        for path, references in zip(unread, in_halves(read, unread, _MANY_FILES), strict=True):
            self._known.setdefault(blobs[path], references)


def _implementations(paths: Iterable[str]) -> Iterator[str]:
    """In C and C++, whoever uses a header uses the file of the same name beside it."""
    for path in paths:
        if extension_of(path).startswith("h"):
            yield from (f"{path.rpartition('.')[0]}.{end}" for end in ("c", "cc", "cpp", "cxx"))


@lru_cache(_REMEMBERED)
def is_built_apart(path: str) -> bool:
    return bool(re.search(language_of(path).paths.built_apart, path))


@lru_cache(_REMEMBERED)
def is_named_like_a_helper(path: str) -> bool:
    """Where a build has a place for helpers, one that lies elsewhere is part of the product."""
    if extension_of(path) in _NAMES_TYPES:
        return False
    folder = path.rpartition("/")[0].rpartition("/")[2]
    return bool(_HELPER_NAME.search(stem_of(path)) or _HELPER_FOLDER.fullmatch(folder))


@lru_cache(_REMEMBERED)
def words_for(path: str) -> set[str]:
    """The words with which a reference to this file may end."""
    if extension_of(path) in _NAMES_TYPES:
        return {stem_of(path).partition(".")[0]}
    return {_last_word(name) for name in _names_of(path)}


def _names_of(path: str) -> list[str]:
    """The stem, and the folder's name if importing the folder imports the file."""
    stem, folders = stem_of(path), path.split("/")[:-1]
    if stem in ("index", "__init__", "mod", "lib") or extension_of(path) == "go":
        return [stem, *[name for name in folders if name != "src"][-1:]]
    return [stem]


@lru_cache(_REMEMBERED)
def _last_word(reference: str) -> str:
    bare = re.sub(r"\.(?:[cm]?[jt]sx?|h\w*|c\w{0,2}|i[np][lp])$", "", reference)
    return ["", *re.findall(r"[^\W_]+", bare)][-1]


def references_in(path: str, text: bytes) -> list[str]:
    """The modules that a file imports, or the types that it names."""
    if extension_of(path) in _NAMES_TYPES:
        code = re.sub(r'"[^"\n]*"', "", code_of(path, text))
        declared = (re.findall(_DECLARED_TYPE.format(word), code) for word in _TYPE_KEYWORDS)
        return sorted(set(re.findall(r"[A-Z](?<!\w.)\w+", code)).difference(*declared))
    # Most of a file lies below its last import, and need not be read.
    ends = (found.end() for pattern in _MAY_IMPORT for found in re.finditer(pattern, text))
    end = max(ends, default=0) + _LONGEST_IMPORT
    imports = imports_of(path, _ONLY_IN_TESTS.sub(b"", text[:end]))
    modules = {(each.module, submodule(path, each.module, each.name)) for each in imports}
    return sorted({module for pair in modules for module in pair if pair[0]})
