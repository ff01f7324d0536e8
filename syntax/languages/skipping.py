"""Why a changed file is not scored."""

from enum import StrEnum


class SkipReason(StrEnum):
    NOT_SOURCE = "not source"
    OTHER_LANGUAGE = "language"
    EXCLUDED = "excluded"
    TEST = "test"
    GENERATED = "generated"
    VENDORED = "vendored"
    EXAMPLE = "example"
    BENCHMARK = "benchmark"
    DESCRIPTOR = "descriptor"
    UNPUBLISHED = "not published"
    DELETED = "deleted"
    LINK = "link or submodule"
    TOO_LARGE = "over 1 MiB"
    TOO_MANY_LINES = "over 100,000 lines"
    MISSING = "missing from the clone"
    UTF_16 = "UTF-16"
    LFS = "Git LFS pointer"
    ENCRYPTED = "encrypted"


# A file that these keep from being read may be production code all the same.
UNREADABLE = frozenset(
    {
        SkipReason.TOO_LARGE,
        SkipReason.TOO_MANY_LINES,
        SkipReason.MISSING,
        SkipReason.UTF_16,
        SkipReason.LFS,
        SkipReason.ENCRYPTED,
    }
)
