"""The changed files that were not scored: those that do not matter, and those that may."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from faultcast.bot.report.schema import SkippedFile, Unassessed
from faultcast.mining.git.blobs import MAX_FILE_BYTES, BlobReader
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.process import decode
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
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.skipping import UNREADABLE, SkipReason
from faultcast.syntax.manifests.registry import dependency_versions, is_manifest

_DOCUMENT = re.compile(
    r"^docs?/"
    r"|(?:^|/)(?:(?i:licen[cs]e|notice|copying|authors|changes|changelog|codeowners|readme)"
    r"(?:[-_.][A-Z\d][A-Z\d.-]*)?"
    r"|\.(?:git(?:ignore|attributes|keep|-blame-ignore-revs)|mailmap|editorconfig))$"
    r"|(?i:(?<!cmakelists)\.(?:md|mdx|rst|adoc|txt|pdf|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|mp[34]))$"
)
_CONFLICT_MARKER = re.compile(rb"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)
_MAJOR_VERSION = re.compile(r"[\^~=>v\[ ]*(\d{1,9})[\w.]{0,20}")
_MAX_SNIFFED_BYTES = 64 * MAX_FILE_BYTES
_NAMED_DEPENDENCIES = 3
_FIRST_YEAR = 1990  # A version that starts with a date says nothing of breaking changes.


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
    """The most serious first. A file stands once, with the most serious thing to say of it."""
    found: dict[str, Unassessed] = {}
    for file in (
        *_unreadable(traced, scope, blobs),
        *_conflicted(traced),
        *_links(traced, scope, blobs),
        *_excused(traced),
        *_deleted_tests(traced, scope, paths),
        *_raised_dependencies(scope, paths, blobs),
        *_not_read(scope, paths),
    ):
        found.setdefault(file.path, file)
    return sorted(
        found.values(),
        key=lambda file: (not file.trips_gate, not file.is_notable, not file.is_code, file.path),
    )


def _language(path: str, reason: SkipReason) -> str | None:
    return UNREAD_LANGUAGE_OF[extension_of(path)] if reason is SkipReason.OTHER_LANGUAGE else None


def _blocking(path: str, reason: str) -> Unassessed:
    return Unassessed(
        path=printable(path), reason=reason, is_code=True, is_notable=True, trips_gate=True
    )


def _unreadable(traced: TracedChange, scope: Scope, blobs: BlobReader) -> Iterator[Unassessed]:
    was_production = {edit.patch.path for edit in traced.edits}
    blob_of = {patch.path: patch.blob for patch in traced.patches}
    for path, reason in traced.skipped.items():
        if reason in UNREADABLE:
            if path in was_production or not _is_generated(blobs, scope, path, blob_of[path]):
                yield _blocking(path, reason.value)
            elif any(patch.path == path and not patch.old_blob for patch in traced.patches):
                yield _taken_for(path, SkipReason.GENERATED)


def _is_generated(blobs: BlobReader, scope: Scope, path: str, blob: str | None) -> bool:
    if not blob or not 0 < (blobs.size(blob) or 0) <= _MAX_SNIFFED_BYTES:
        return False
    return text_skip_reason(scope, path, blobs.read(blob)) is SkipReason.GENERATED


def _conflicted(traced: TracedChange) -> Iterator[Unassessed]:
    for edit in traced.edits:
        if any(_CONFLICT_MARKER.search(hunk.new.code) for hunk in edit.hunks):
            yield _blocking(edit.patch.path, "holds conflict markers")


def _links(traced: TracedChange, scope: Scope, blobs: BlobReader) -> Iterator[Unassessed]:
    """A link gives a production file's name to code that may be read nowhere."""
    for patch in traced.patches:
        if patch.link and not scope.skip_reason(patch.path):
            target = decode(blobs.read_small([patch.link])[0] or b"")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(patch.path), target))
            if patch.old_blob or target.startswith(("/", "../")) or scope.skip_reason(target):
                yield _blocking(patch.path, "is now a symbolic link")
            else:
                yield _notable(patch.path, "is a symbolic link")


def _excused(traced: TracedChange) -> Iterator[Unassessed]:
    return (_taken_for(path, reason) for path, reason in traced.excused.items())


def _taken_for(path: str, reason: SkipReason) -> Unassessed:
    what = {
        SkipReason.TEST: "a test",
        SkipReason.EXAMPLE: "an example",
        SkipReason.BENCHMARK: "a benchmark",
        SkipReason.DESCRIPTOR: "settings or declarations",
        SkipReason.NOT_SOURCE: "a resource",
    }.get(reason, f"{reason} code")
    return _notable(path, f"new, and only its name or header marks it as {what}")


def _notable(path: str, reason: str, is_code: bool = True) -> Unassessed:
    return Unassessed(path=printable(path), reason=reason, is_code=is_code, is_notable=True)


def _deleted_tests(
    traced: TracedChange, scope: Scope, paths: Sequence[Patch]
) -> Iterator[Unassessed]:
    """A test that is moved is not deleted, unless it moves to where it is no test."""
    moved_to = {patch.old_path: patch.path for patch in traced.patches if patch.blob}
    added = {patch.blob for patch in paths if not (patch.old_blob or is_read(patch.path))}
    new_tests = [
        patch.path
        for patch in paths
        if not patch.old_blob and scope.skip_reason(patch.path) is SkipReason.TEST
    ]
    # git misses that a file got another folder or extension, if it was much edited too.
    new_names = set(map(_bare_name, new_tests))
    # Renames are not sought among the files of a language that is not read.
    unread_types = {posixpath.splitext(path)[1] for path in new_tests if not is_read(path)}
    for patch in paths:
        if _bare_name(patch.path) in new_names and patch.path not in moved_to:
            continue
        if patch.old_blob and not patch.blob and scope.skip_reason(patch.path) is SkipReason.TEST:
            if patch.path in moved_to:
                if scope.skip_reason(moved_to[patch.path]) is not SkipReason.TEST:
                    yield _notable(patch.path, "test file moved out of the tests")
            elif is_read(patch.path) or patch.old_blob not in added:
                is_unsure = posixpath.splitext(patch.path)[1] in unread_types
                yield _notable(patch.path, "test file deleted" + " or renamed" * is_unsure)


def _bare_name(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _raised_dependencies(
    scope: Scope, paths: Sequence[Patch], blobs: BlobReader
) -> Iterator[Unassessed]:
    for patch in paths:
        path = patch.path
        if not (
            patch.old_blob and patch.blob and is_manifest(path) and _is_in_product(scope, path)
        ):
            continue
        contents = blobs.read_small([patch.old_blob, patch.blob])
        before, after = (dependency_versions(path, content or b"") for content in contents)
        moves = [
            f"`{masked(name).replace('`', '')}` goes from {old[1]} to {new[1]}"
            for name in after
            if (old := _MAJOR_VERSION.match(before.get(name, "")))
            and (new := _MAJOR_VERSION.match(after[name]))
            and int(old[1]) != int(new[1])
            and int(new[1]) < _FIRST_YEAR
        ]
        if moves:
            more = len(moves) - _NAMED_DEPENDENCIES
            listed = ", ".join(moves[:_NAMED_DEPENDENCIES]) + f", and {more} more" * (more > 0)
            yield _notable(path, printable(f"new major version: {listed}"), is_code=False)


def _not_read(scope: Scope, paths: Sequence[Patch]) -> Iterator[Unassessed]:
    """Code in another language, and files that are neither source code nor documents."""
    for path in (patch.path for patch in paths):
        reason = scope.skip_reason(path)
        is_document = _DOCUMENT.search(path) and not is_manifest(path)
        if reason is SkipReason.OTHER_LANGUAGE:
            why = f"{UNREAD_LANGUAGE_OF[extension_of(path)]} is not read"
            yield Unassessed(path=printable(path), reason=why, is_code=True)
        elif reason is SkipReason.NOT_SOURCE and _is_in_product(scope, path) and not is_document:
            yield Unassessed(path=printable(path), reason="not source code")


def _is_in_product(scope: Scope, path: str) -> bool:
    """Whether a file that is no source code lies outside tests, examples and the like."""
    by_folder = language_of(path).paths.skip_reason(path.rpartition("/")[0], "")
    return by_folder in (None, SkipReason.NOT_SOURCE) and not scope.is_excluded(path)


def changes_test_files(scope: Scope, paths: Sequence[Patch]) -> bool:
    """Data in a folder of tests counts, since each such file may be a case that a test runs."""
    return any(
        SkipReason.TEST
        in (
            scope.skip_reason(path),
            language_of(path).paths.skip_reason(path.rpartition("/")[0], ""),
        )
        for path in (patch.path for patch in paths if patch.blob)
    )
