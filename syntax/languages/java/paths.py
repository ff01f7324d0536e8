"""The layouts of Maven, Gradle and Ant, which Kotlin shares.

A path is a layout (`core/src/main/java`) and then a package (`org/acme/test`). Folder names say
much in the layout and little in the package, where `test` and `build` are ordinary words.
"""

import re
from functools import lru_cache

from faultcast.syntax.languages.paths import PathRules, usual_reason
from faultcast.syntax.languages.skipping import SkipReason

_IN_PACKAGE = {
    "generated": SkipReason.GENERATED,
    "examples": SkipReason.EXAMPLE,
    **dict.fromkeys(("shaded", "repackaged", "vendored"), SkipReason.VENDORED),
}
_BUILD_OUTPUT = re.compile(r"(^|/)(target|build|out)/(classes|generated[^/]*|tmp)/")
_TEST_SOURCE_SET = re.compile(r"test(?!ng).*|.*[a-z]Test.*|.*[-_]test")
_MAIN_SOURCE_SET = re.compile(r"main|\w+Main")
# `it` is Maven's folder of integration tests, and also the first word of Italian packages.
_INTEGRATION_TESTS = re.compile(
    r"(^|/)(src/it/(java|kotlin|resources|.+/src)|([^/]*[-_.]it|its?)/(.+/)?src)/"
)
_TEST_CLASS = re.compile(r"Test[A-Z0-9_].*|.*[a-z0-9_](Tests?|TestCase|IT)")
_PACKAGE_ROOTS = frozenset({"org", "com", "net", "io", "edu", "javax", "jakarta"})


class JvmPaths(PathRules, frozen=True):
    def skip_reason(self, folder: str, stem: str) -> SkipReason | None:
        reason, is_main = _classify_folder(folder)
        if reason:
            return reason
        if not is_main and _TEST_CLASS.fullmatch(stem):
            return SkipReason.TEST
        return SkipReason.DESCRIPTOR if stem in ("package-info", "module-info") else None


JVM_PATHS = JvmPaths(
    test_affixes=r"^Test|(Tests?|TestCase|IT|Spec)$",
    test_code=rb"@\w*Test\b|import [\w .]*\b(?:junit|testng|kotest|kotlin\.test|mockito|assertj)",
    built_apart=r"(^|/)src/(test|\w+Test)\w*/|(package|module)-info\.java$",
)


@lru_cache(maxsize=16_384)
def _classify_folder(folder: str) -> tuple[SkipReason | None, bool]:
    """The reason to skip a folder's files, and whether it lies under a main source root."""
    if _BUILD_OUTPUT.search(f"{folder}/".partition("src/")[0]):
        return SkipReason.GENERATED, False
    if _INTEGRATION_TESTS.search(f"{folder}/"):
        return SkipReason.TEST, False
    names = folder.split("/")
    in_package = is_main = False
    for parent, name in zip(["", *names], names, strict=False):
        reason = _IN_PACKAGE.get(name.lower()) if in_package else usual_reason(name)
        if reason:
            return reason, False
        if in_package:
            if not is_main and name in ("test", "tests"):
                return SkipReason.TEST, False
        elif parent == "src" and _TEST_SOURCE_SET.fullmatch(name):
            return SkipReason.TEST, False
        elif parent == "src" and name in ("perf", "performance"):
            return SkipReason.BENCHMARK, False
        elif parent == "main" and name in ("resources", "javadoc"):
            return SkipReason.NOT_SOURCE, False
        else:
            is_main = is_main or (parent, name) == ("src", "java")
            is_main = is_main or bool(_MAIN_SOURCE_SET.fullmatch(name))
            is_country = parent in ("src", "java") and len(name) == 2
            is_root = bool(_MAIN_SOURCE_SET.fullmatch(parent)) and name.startswith(
                ("java", "kotlin")
            )
            in_package = name in _PACKAGE_ROOTS or is_country or is_root
    return None, is_main
