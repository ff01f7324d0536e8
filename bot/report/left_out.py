"""The changed files that were not scored: those that do not matter, and those that may."""

import re
from collections.abc import Iterator, Sequence

from faultcast.bot.report.schema import SkippedFile, Unassessed
from faultcast.mining.git.blobs import MAX_FILE_BYTES, BlobReader
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.history.contents import text_skip_reason
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.output import printable
from faultcast.syntax.languages.registry import (
    UNREAD_LANGUAGE_OF,
    extension_of,
    is_read,
    language_of,
)
from faultcast.syntax.languages.skipping import UNREADABLE, SkipReason

_FOR_PEOPLE = re.compile(
    r"(?:^|/)(?:docs?/|(?:licen[cs]e|notice|copying|authors|changes|changelog|codeowners|readme)[^/]*$"
    r"|\.(?:git(?:ignore|attributes|keep|-blame-ignore-revs)|mailmap|editorconfig)$)"
    r"|(?<!requirements)(?<!cmakelists)\.(?:md|mdx|rst|adoc|txt|pdf|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|mp[34])$",
    re.IGNORECASE,
)
_MAX_SNIFFED_BYTES = 64 * MAX_FILE_BYTES


def skipped_files(traced: TracedChange, scope: Scope, paths: Sequence[Patch]) -> list[SkippedFile]:
    """`paths` are all the files that differ."""
    others = {
        patch.path: scope.skip_reason(patch.path) for patch in paths if not is_read(patch.path)
    }
    return [
        SkippedFile(path=printable(path), reason=reason, language=_language(path, reason))
        for path, reason in sorted((others | traced.skipped).items())
        if reason and reason is not SkipReason.NOT_SOURCE
    ]


def unassessed_files(
    traced: TracedChange, scope: Scope, paths: Sequence[Patch], blobs: BlobReader
) -> list[Unassessed]:
    found = [*_unreadable(traced, scope, blobs), *_not_read(scope, paths)]
    return sorted(found, key=lambda file: (not file.trips_gate, not file.is_code, file.path))


def _language(path: str, reason: SkipReason) -> str | None:
    return UNREAD_LANGUAGE_OF[extension_of(path)] if reason is SkipReason.OTHER_LANGUAGE else None


def _unreadable(traced: TracedChange, scope: Scope, blobs: BlobReader) -> Iterator[Unassessed]:
    was_production = {edit.patch.path for edit in traced.edits}
    blob_of = {patch.path: patch.blob for patch in traced.patches}
    for path, reason in traced.skipped.items():
        if reason in UNREADABLE and (
            path in was_production or not _is_generated(blobs, scope, path, blob_of[path])
        ):
            yield Unassessed(
                path=printable(path), reason=reason.value, is_code=True, trips_gate=True
            )


def _is_generated(blobs: BlobReader, scope: Scope, path: str, blob: str | None) -> bool:
    if not blob or not 0 < (blobs.size(blob) or 0) <= _MAX_SNIFFED_BYTES:
        return False
    return text_skip_reason(scope, path, blobs.read(blob)) is SkipReason.GENERATED


def _not_read(scope: Scope, paths: Sequence[Patch]) -> Iterator[Unassessed]:
    for path in (patch.path for patch in paths):
        if _may_matter(scope, path):
            language = UNREAD_LANGUAGE_OF.get(extension_of(path))
            why = f"{language} is not read" if language else "not source code"
            yield Unassessed(path=printable(path), reason=why, is_code=language is not None)


def _may_matter(scope: Scope, path: str) -> bool:
    """Code in another language, or a file that is no source and lies outside tests and the like."""
    reason = scope.skip_reason(path)
    if reason not in (SkipReason.NOT_SOURCE, SkipReason.OTHER_LANGUAGE):
        return False
    if scope.is_excluded(path) or _FOR_PEOPLE.search(path):
        return False
    if reason is SkipReason.OTHER_LANGUAGE:
        return True
    folder = path.rpartition("/")[0]
    return language_of(path).paths.skip_reason(folder, "") in (None, SkipReason.NOT_SOURCE)
