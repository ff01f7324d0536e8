"""Tells production Java from the rest, by path.

A path is a layout (`core/src/main/java`) and then a package (`org/acme/test`). Folder names say
much in the layout and little in the package, where `test` and `build` are ordinary words.
"""

import re
from functools import lru_cache

from faultcast.mining.languages.skipping import SkipReason

# Folders of the layout, in lower case. A module such as `spring-test` is a product, so a final
# `-test` is not enough; `-tests` is.
_LAYOUT = {
    SkipReason.TEST: r"tests?([-_].*)?|its?|itests?"
    r"|.*[-_.](tests|it|its|itests?|systests?|testsuite|tck)"
    r"|test(cases?|data|src|fixtures|suites?([-_].*)?)|__tests__|javatests|systests?|tst"
    r"|(.*[-_])?(unit|integration|integ|functional|system|smoke|acceptance|e2e)[-_]?tests?",
    SkipReason.GENERATED: r"gen|src[-_]gen|.*gen[-_]java"
    r"|(.*[-_])?generated([-_]?(src|sources?|java))?",
    SkipReason.VENDORED: r"vendor(ed)?|(third|3rd)[-_]?party|node_modules|\.mvn",
    SkipReason.EXAMPLE: r"(.*[-_])?(examples?|samples|demos)|examples[-_].*|sample",
    SkipReason.BENCHMARK: r"(.*[-_])?(benchmarks?|microbench|jmh)",
}
_PACKAGE = {
    SkipReason.GENERATED: r"generated",
    SkipReason.VENDORED: r"shaded|repackaged|vendored|third_?party",
    SkipReason.EXAMPLE: r"examples",
}
_BUILD_OUTPUT = re.compile(r"(^|/)(target|build|out)/(classes|generated[^/]*|tmp)/")
_TEST_SOURCE_SET = re.compile(r"test(?!ng).*|.*[a-z]Test.*|.*[-_]test")
_TEST_CLASS = re.compile(r"Test[A-Z0-9_].*|.*[a-z0-9_](Tests?|TestCase|IT)")
_PACKAGE_ROOTS = frozenset({"org", "com", "net", "io", "edu", "javax", "jakarta"})


def skip_path(folder: str, stem: str) -> SkipReason | None:
    reason, is_main = _classify_folder(folder)
    if reason:
        return reason
    if not is_main and _TEST_CLASS.fullmatch(stem):
        return SkipReason.TEST
    return SkipReason.DESCRIPTOR if stem in ("package-info", "module-info") else None


@lru_cache(maxsize=16_384)
def _classify_folder(folder: str) -> tuple[SkipReason | None, bool]:
    """The reason to skip a folder's files, and whether it lies under a main source root."""
    if _BUILD_OUTPUT.search(f"{folder}/".partition("src/")[0]):
        return SkipReason.GENERATED, False
    names = folder.split("/")
    in_package = is_main = False
    for parent, name in zip(["", *names], names, strict=False):
        if reason := _reason(name, in_package):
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
            is_main = is_main or name == "main" or (parent, name) == ("src", "java")
            in_package = name in _PACKAGE_ROOTS or (parent == "main" and name.startswith("java"))
    return None, is_main


@lru_cache(maxsize=16_384)
def _reason(name: str, in_package: bool) -> SkipReason | None:
    rules = _PACKAGE if in_package else _LAYOUT
    return next((why for why, rule in rules.items() if re.fullmatch(rule, name.lower())), None)
