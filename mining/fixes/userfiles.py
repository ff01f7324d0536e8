"""Reads the files that users type or export."""

from pathlib import Path

from mining.errors import FaultcastError

MAX_BYTES = 256 * 2**20


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FaultcastError(
                f"{path} is larger than {MAX_BYTES >> 20} MiB. Save it with fewer columns or rows."
            )
        return path.read_bytes()
    except OSError as error:
        raise FaultcastError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def decode(content: bytes, path: Path) -> str:
    """Keys, ids and dates are ASCII, so a stray byte in a title does no harm."""
    if b"\0" in content:
        raise FaultcastError(f"{path} is not UTF-8 text. Save it as UTF-8 text or CSV UTF-8.")
    return content.decode("utf-8-sig", errors="replace")


def excerpt(text: str) -> str:
    """The user's text, short and safe to show in a message."""
    return repr(text if len(text) <= 60 else f"{text[:60]}...")
