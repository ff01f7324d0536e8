"""What the event that started a pipeline means. It needs only the standard library."""

from collections.abc import Mapping


def is_training(environ: Mapping[str, str]) -> bool:
    mode = environ.get("FAULTCAST_MODE", "").strip() or "auto"
    return mode == "train" or (mode == "auto" and environ.get("CI_PIPELINE_SOURCE") == "schedule")
