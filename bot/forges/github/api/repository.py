"""One repository's REST resources."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from github import Github
from github.Repository import Repository
from msgspec import Struct

from faultcast.bot.clients.github import with_retries

T = TypeVar("T")

LONGEST_WAIT = 300  # a pull request's check must not hang until the hourly limit resets


def patiently(call: Callable[[], T]) -> T:
    return with_retries(call, LONGEST_WAIT)


class RepositoryApi(Struct, frozen=True):
    client: Github
    name: str

    @property
    def repository(self) -> Repository:
        return self.client.get_repo(self.name)

    def get(self, path: str = "", query: Mapping[str, str] | None = None) -> Any:
        """The reply as plain JSON. PyGithub's objects would fetch more, outside our retries."""
        send = self.client.requester.requestJsonAndCheck
        return patiently(lambda: send("GET", f"/repos/{self.name}{path}", dict(query or {})))[1]

    def send(self, method: str, path: str, body: Mapping[str, object] | None = None) -> None:
        """For a write that does no harm if it happens twice."""
        send = self.client.requester.requestJsonAndCheck
        patiently(lambda: send(method, f"/repos/{self.name}{path}", input=body))
