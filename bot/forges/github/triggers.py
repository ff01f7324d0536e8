"""What the event that started a run means. It needs only the standard library."""

from collections.abc import Mapping

TRAINING_EVENTS = ("schedule", "workflow_dispatch")
TRUSTED_EVENTS = (*TRAINING_EVENTS, "push")


def is_test_job(environ: Mapping[str, str]) -> bool:
    return any(environ.get(name, "").strip() for name in ("INPUT_VERIFY", "INPUT_COVERAGE"))


def is_training(environ: Mapping[str, str]) -> bool:
    if is_test_job(environ):  # a team's tests may run on a schedule too
        return False
    mode = environ.get("INPUT_MODE", "").strip() or "auto"
    return mode == "train" or (
        mode == "auto" and environ.get("GITHUB_EVENT_NAME") in TRAINING_EVENTS
    )


def is_trusted(environ: Mapping[str, str], default_branch: str) -> bool:
    """Whether later runs may use what this one leaves, since no pull request had a hand in it."""
    on_default = environ.get("GITHUB_REF") == f"refs/heads/{default_branch}"
    return on_default and environ.get("GITHUB_EVENT_NAME") in TRUSTED_EVENTS
