"""Why a file that is production code by its path is left out all the same."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from faultcast.mining.git.blobs import MAX_FILE_BYTES, BlobReader
from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.generated import looks_generated, may_say_generated
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.skipping import SkipReason

_UTF_16 = (BOM_UTF16_LE, BOM_UTF16_BE)
_LFS = b"version https://git-lfs."
_GIT_CRYPT = b"\0GITCRYPT\0"
MAX_FILE_LINES = 100_000  # each line costs memory, and real code of 1 MiB has a third as many
_LONG_LINE = 2000  # with which a script may turn out to be minified


def blob_skip_reason(blobs: BlobReader, scope: Scope, path: str, blob: str) -> SkipReason | None:
    if (size := blobs.size(blob)) is None:
        return SkipReason.MISSING
    if size > MAX_FILE_BYTES:
        return SkipReason.TOO_LARGE
    return text_skip_reason(scope, path, blobs.read(blob))


def text_skip_reason(scope: Scope, path: str, content: bytes) -> SkipReason | None:
    if content.startswith(_UTF_16):
        return SkipReason.UTF_16
    if content.startswith(_LFS):
        return SkipReason.LFS
    if content.startswith(_GIT_CRYPT):
        return SkipReason.ENCRYPTED
    if content.startswith(b"<?xml"):  # Qt keeps its translations in files named *.ts
        return SkipReason.NOT_SOURCE
    if content.count(b"\n") > MAX_FILE_LINES:
        return SkipReason.TOO_MANY_LINES
    if looks_generated(language_of(path), content) and not scope.is_written_by_hand(path):
        return SkipReason.GENERATED
    return None


def may_change_reason(new_text: bytes, lines: int) -> bool:
    """Whether a file is worth judging again after these lines were added to it."""
    return (
        may_say_generated(new_text)
        or new_text.startswith((*_UTF_16, _LFS))
        or lines > MAX_FILE_LINES // 10
        or len(new_text) > _LONG_LINE * lines
    )
