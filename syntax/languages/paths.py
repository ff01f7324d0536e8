"""Tells production code from the rest by its path. When in doubt, a file is production code."""

import re
from functools import cached_property, lru_cache

from msgspec import Struct

from faultcast.syntax.languages.skipping import SkipReason

# Folder names in lower case. A module such as `spring-test` is a product, so a final `-test` is
# not enough; `-tests` is.
FOLDERS = {
    SkipReason.TEST: r"tests?|itests?|.*[-_.](tests|its|itests?|systests?|testsuite|tck)"
    r"|test[-_]?(cases?|data|src|files|fixtures|resources|suites?([-_].*)?)|__(tests|mocks)__"
    r"|javatests|systests?|tst|e2e"
    r"|(.*[-_.])?(unit|integration|integ|functional|system|smoke|acceptance|e2e)[-_]?tests?",
    SkipReason.GENERATED: r"gen|src[-_]gen|.*gen[-_]java|__generated__"
    r"|(.*[-_])?generated([-_]?(src|sources?|java))?",
    SkipReason.VENDORED: r"_?vendor(ed)?|(third|3rd)[-_]?party|node_modules|\.mvn",
    SkipReason.EXAMPLE: r"(.*[-_])?(examples?|samples|demos)|examples[-_].*|sample",
    SkipReason.BENCHMARK: r"(.*[-_.])?(benchmarks?|microbench|jmh)|benches",
}
# In source below these, such a name is an ordinary word: `src/vendor/` may sell things.
_SOURCE_ROOTS = frozenset({"src", "app", "lib", "pkg", "internal"})
_ORDINARY_IN_SOURCE = re.compile(r"vendor|(third|3rd)[-_]?party|samples?|gen")


class PathRules(Struct, frozen=True, eq=False, dict=True):
    test_affixes: str  # what a test's stem adds to that of the file that it tests
    test_folders: str = "(?!)"  # beyond those of all languages
    generated_stems: str = "(?!)"
    generated_folders: str = "(?!)"
    vendored_folders: str = "(?!)"
    descriptor_stems: str = "(?!)"
    test_code: bytes = b"(?!)"  # a test case, or the import of a test framework
    built_apart: str = "(?!)"  # paths that the build keeps out of the product, whoever names them

    def skip_reason(self, folder: str, stem: str) -> SkipReason | None:
        if reason := _folder_reason(self, folder):
            return reason
        found = self._stem_rules.match(stem)
        return SkipReason[found.lastgroup] if found and found.lastgroup else None

    @cached_property
    def _stem_rules(self) -> re.Pattern[str]:
        """Each group is named after its reason."""
        return re.compile(
            rf"(?P<TEST>(?s:.*?)(?:{self.test_affixes}))|(?P<GENERATED>(?:{self.generated_stems})\Z)"
            rf"|(?P<DESCRIPTOR>(?:{self.descriptor_stems})\Z)"
        )

    def holds_test_code(self, content: bytes) -> bool:
        return bool(re.search(self.test_code, content, re.MULTILINE))

    def tested_stem(self, stem: str) -> str:
        return re.sub(self.test_affixes, "", stem)


@lru_cache(maxsize=16_384)
def usual_reason(name: str) -> SkipReason | None:
    return next((why for why, rule in FOLDERS.items() if re.fullmatch(rule, name.lower())), None)


@lru_cache(maxsize=16_384)
def _folder_reason(rules: PathRules, folder: str) -> SkipReason | None:
    in_source = False
    for depth, name in enumerate(folder.lower().split("/")):
        if reason := _own_folder_reason(rules, name, is_at_root=not depth):
            return reason
        is_ordinary = (in_source and _ORDINARY_IN_SOURCE.fullmatch(name)) or (
            depth and name == "thirdparty"  # a package's name, as a rule
        )
        if (reason := usual_reason(name)) and not is_ordinary:
            return reason
        in_source = in_source or name in _SOURCE_ROOTS
    return None


@lru_cache(maxsize=16_384)
def _own_folder_reason(rules: PathRules, name: str, *, is_at_root: bool) -> SkipReason | None:
    """What a folder's name means in one language. A leading slash ties a rule to the root."""
    names = (name, f"/{name}") if is_at_root else (name,)
    for why, rule in (
        (SkipReason.TEST, rules.test_folders),
        (SkipReason.GENERATED, rules.generated_folders),
        (SkipReason.VENDORED, rules.vendored_folders),
    ):
        if any(re.fullmatch(rule, spelled) for spelled in names):
            return why
    return None
