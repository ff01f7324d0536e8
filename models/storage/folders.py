"""Model folders: a manifest, and a subfolder of files that is named after their digests.

A new model's files go into a subfolder of their own, and replacing the manifest is the one step
that switches to them. Whenever training stops, the folder holds a whole model, old or new.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.manifest import FORMAT, Manifest

MANIFEST_FILE = "manifest.json"
MAX_MODEL_BYTES = 2 << 30
BUILTIN = Path(__file__).parent / "builtin"
_PARTS = "parts-"
_PARTIAL = ".partial-"


class ModelError(FaultcastError):
    """A model that cannot be used."""


class _Header(BaseModel):
    """What the manifests of all formats share."""

    format: int
    digests: object


def read_manifest(folder: Path) -> Manifest:
    """The manifest, once every file has been checked against it."""
    try:
        text = (folder / MANIFEST_FILE).read_bytes()
    except OSError as error:
        raise ModelError(f"{folder} holds no model. Make one with `faultcast train`.") from error
    try:
        if _Header.model_validate_json(text).format > FORMAT:
            raise ModelError(
                f"The model in {folder} is from a newer release. Upgrade Faultcast, or train again."
            )
        manifest = Manifest.model_validate_json(text)
        files = {folder / manifest.parts / name: sha for name, sha in manifest.digests.items()}
        if unlisted := sorted(set((folder / manifest.parts).glob("[!.]*")) - files.keys()):
            raise damaged(folder, f"{unlisted[0].name} has no digest")
        if sum(file.stat().st_size for file in files) > MAX_MODEL_BYTES:
            raise damaged(folder, f"it is over {MAX_MODEL_BYTES >> 30} GiB")
        for file, expected in files.items():
            if _digest(file) != expected:
                raise damaged(folder, f"{file.name} does not match its digest")
    except ValidationError as error:
        raise damaged(folder, f"{MANIFEST_FILE} is not valid") from error
    except OSError as error:
        raise damaged(folder, f"{Path(error.filename).name} cannot be read") from error
    return manifest


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"The model in {folder} is damaged: {cause}. Train it again.")


def check_writable(folder: Path) -> None:
    """Fail before any work is done, and never take over another program's manifest."""
    manifest = folder / MANIFEST_FILE
    if manifest.exists() and not any(folder.glob(f"{_PARTS}*")):
        raise FaultcastError(f"{manifest} is not a Faultcast model's. Choose another --out folder.")
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise FaultcastError(f"Cannot write a model in {nearest}. Choose another --out folder.")


def write_model(folder: Path, write_parts: Callable[[Path], Manifest]) -> Manifest:
    """Store the files that `write_parts` puts in the folder that it is given."""
    from filelock import FileLock  # slow to import, and scoring never writes

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=folder) as scratch:
            stage, staged_manifest = Path(scratch, "parts"), Path(scratch, MANIFEST_FILE)
            stage.mkdir()
            manifest = write_parts(stage)
            digests = {file.name: _digest(file) for file in sorted(stage.iterdir())}
            parts = _PARTS + hashlib.sha256(repr(digests).encode()).hexdigest()[:12]
            manifest = manifest.model_copy(update={"parts": parts, "digests": digests})
            staged_manifest.write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
            (folder / parts).mkdir(exist_ok=True)
            for name in digests:
                _move_durably(stage / name, folder / parts / name)
            _move_durably(staged_manifest, folder / MANIFEST_FILE)
        for stale in (*folder.glob(_PARTS + "[0-9a-f]" * 12), *folder.glob(f"{_PARTIAL}*")):
            if stale.name != parts:
                shutil.rmtree(stale)
    return manifest


def _move_durably(source: Path, target: Path) -> None:
    with source.open("r+b") as file:
        os.fsync(file.fileno())
    source.replace(target)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
