"""Which job a run does. The installer asks too, so this needs only the standard library."""

TRAINING_EVENTS = ("schedule", "workflow_dispatch")


def is_training(mode: str, event_name: str) -> bool:
    return mode == "train" or (mode in ("", "auto") and event_name in TRAINING_EVENTS)
