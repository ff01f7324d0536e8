"""Reads the files that users type or export."""

from pathlib import Path

from faultcast.mining.support.errors import FaultcastError

MAX_BYTES = 256 * 2**20


def read_text(path: Path) -> str:
    """Keys, ids and dates are ASCII, so a stray byte in a title does no harm."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FaultcastError(
                f"{path} is larger than {MAX_BYTES >> 20} MiB. Save it with fewer columns or rows."
            )
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise FaultcastError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if "\0" in text[:8]:
        raise FaultcastError(f"{path} is not UTF-8 text. Save it as UTF-8 text or CSV UTF-8.")
    return text


def excerpt(text: str) -> str:
    """The user's text, short and safe to show in a message."""
    return repr(text if len(text) <= 60 else f"{text[:60]}...")
