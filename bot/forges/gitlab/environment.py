"""What a pipeline tells a job: GitLab's predefined CI_* variables."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError

from faultcast.bot.report.schema import Record
from faultcast.bot.review.options import variables
from faultcast.mining.git.fetch import Remote
from faultcast.mining.git.process import decode, run_git
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.manifest import CommitId


class MergeRequestEvent(Record):
    """CI_MERGE_REQUEST_*, without the title and description, so that they reach no output."""

    iid: int | None  # None for a branch that has no merge request yet
    target_branch_name: str
    project_id: str | None = None  # the target's, though a fork's pipeline runs in the fork
    project_url: str | None = None
    project_path: str | None = None
    event_type: str = "detached"
    labels: str = ""
    diff_base_sha: CommitId | None = None
    # These two are set only where the pipeline runs on a merge of them.
    source_branch_sha: CommitId | None = None
    target_branch_sha: CommitId | None = None


class Pipeline(Record):
    project_id: str
    project_url: str
    project_path: str = ""
    commit_sha: CommitId
    default_branch: str
    project_dir: Path = Path()
    repository_url: str | None = Field(default=None, repr=False)
    commit_branch: str | None = None
    commit_ref_protected: bool = False
    commit_tag: str | None = None
    pipeline_id: int = 0
    pipeline_source: str = ""
    job_name: str = ""
    job_token: str | None = Field(default=None, repr=False)
    server_tls_ca_file: Path | None = None
    server_tls_cert_file: Path | None = None
    server_tls_key_file: Path | None = None
    merge_request: MergeRequestEvent | None = None

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        merge_request = variables(environ, "CI_MERGE_REQUEST_")
        found = {"merge_request": merge_request if "iid" in merge_request else None}
        try:
            return cls.model_validate(variables(environ, "CI_") | found)
        except ValidationError as error:
            name = "_".join(map(str, error.errors()[0]["loc"])).upper()
            raise FaultcastError(
                f"CI_{name} is missing or wrong. `faultcast gitlab` runs in a GitLab pipeline; "
                "elsewhere, use `faultcast score`."
            ) from None

    @property
    def target_id(self) -> str:
        """The project that the work is for."""
        return (self.merge_request and self.merge_request.project_id) or self.project_id

    @property
    def target_url(self) -> str:
        return (self.merge_request and self.merge_request.project_url) or self.project_url

    @property
    def runs_in_fork(self) -> bool:
        return self.target_id != self.project_id

    def remote(self, token: str) -> Remote:
        """The target project, where a fork's commits can be fetched too."""
        given = None if self.runs_in_fork else self.repository_url
        if server := self._server_of_the_clone():
            path = (self.merge_request and self.merge_request.project_path) or self.project_path
            given = f"{server}/{path}.git"
        url = re.sub(r"://[^/]*@", "://", given or f"{self.target_url}.git")
        user = "gitlab-ci-token" if self.job_token else "oauth2"
        return Remote(url, user, self.job_token or token)

    def _server_of_the_clone(self) -> str | None:
        """A runner's `clone_url` is in no variable. It shows only in the clone's remote."""
        if not (self.project_dir / ".git/config").is_file():
            return None
        lookup = ("config", "--file", ".git/config", "remote.origin.url")
        origin = decode(run_git(self.project_dir, *lookup, ok=1)).strip()
        found = re.fullmatch(rf"(https?://.+)/{re.escape(self.project_path)}\.git", origin)
        return found[1] if found else None
