"""Sets a commit's status."""

from typing import Literal

from faultcast.bot.forges.github.api.repository import RepositoryApi

GATE_NAME = "Faultcast gate"
State = Literal["success", "failure", "error"]


def set_gate_status(api: RepositoryApi, commit: str, state: State, run_url: str) -> None:
    body = {"state": state, "context": GATE_NAME, "target_url": run_url}
    api.send("POST", f"/statuses/{commit}", body)
