"""What the settings file may hold. docs/settings.md describes each."""

import difflib
import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from faultcast.mining.fixes.fixlist import parse_line
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.userfiles import excerpt

SETTINGS_PATH = ".github/faultcast.yml"
MAX_BYTES = 2**20


def _as_list(value: object) -> object:
    """A lone value stands for a list of one, and an empty item for nothing."""
    if isinstance(value, list):
        return [item for item in value if item is not None]
    return [value] if isinstance(value, str) else value


def _glob(glob: str) -> str:
    if glob.startswith("!"):
        raise ValueError("a glob cannot start with !. Use include and exclude instead")
    if len(glob) > 300:
        raise ValueError("a glob may be 300 characters long. Write several globs")
    if re.search(r"\{[^}]*\.\.", glob) or glob.count("{") > 2:
        raise ValueError("a glob may hold two {a,b} groups and no range. Write several globs")
    if re.search(r",\s", glob):
        raise ValueError(f"{excerpt(glob)} holds several globs. Put them in [ ] or one on a line")
    return glob.replace("\\", "/")


def _fix_entries(lines: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(entry for line in "\n".join(lines).split("\n") for entry in parse_line(line))


def _kind_of_check(name: str) -> str:
    from faultcast.syntax.differences.records import Kind

    kinds = [kind.value for kind in Kind]
    written = re.sub(r"[ _]", "-", name.lower())
    if written not in kinds:
        [nearest] = difflib.get_close_matches(written[:100], kinds, 1, cutoff=0)
        raise ValueError(f"{excerpt(name)} is no kind of check. Did you mean {nearest}?")
    return written


def _globs_by_kind(value: object) -> object:
    """A kind that is given alone, in a list or with no globs is muted in every file."""
    items = [value] if isinstance(value, dict) else _as_list(value)
    if not isinstance(items, list):
        return value
    globs: dict[str, list[object]] = {}
    for item in items:
        for kind, given in (item if isinstance(item, dict) else {str(item): None}).items():
            listed = given if isinstance(given, list) else [given or "**"]
            globs.setdefault(_kind_of_check(str(kind)), []).extend(listed)
    return globs


def _shaped(pattern: str, example: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"write it like {example}")  # a URL may hold a password: don't echo it
        return value

    return AfterValidator(check)


def _jira_root(address: str) -> str:
    """The site's root, from the address of any of its pages."""
    site = re.sub(r"[?#].*", "", address)
    if cloud := re.match(r"https://[\w-]+\.atlassian\.net(?=/|$)", site):
        return cloud[0]
    pages = r"(?<!/)/(jira/(software|core)|browse|projects|secure|issues)(/.*)?$"
    return re.sub(pages, "", site).rstrip("/")


_List = BeforeValidator(_as_list, json_schema_input_type=list[str] | str)
_Names = Annotated[tuple[str, ...], _List]
_Globs = Annotated[tuple[Annotated[str, AfterValidator(_glob)], ...], _List]
_Muted = Annotated[
    dict[str, _Globs],
    BeforeValidator(
        _globs_by_kind,
        json_schema_input_type=dict[str, list[str] | str | None] | list[str] | str,
    ),
]
_Repository = Annotated[str, _shaped(r"[\w-]+/(?!\.+$)[\w.-]+", "owner/name")]
_ProjectPath = Annotated[str, _shaped(r"\w[\w.-]*(/\w[\w.-]*)+", "group/name")]
_Project = Annotated[
    str, _shaped(r"[A-Za-z][A-Za-z0-9_]*", "KAFKA, or [KAFKA, AMQ]"), AfterValidator(str.upper)
]
_JiraUrl = Annotated[
    str,
    _shaped(r"https?://[^\s/@?#]+(/\S*)?", "https://acme.atlassian.net, with no password"),
    AfterValidator(_jira_root),
]
_DateFormat = Annotated[str, _shaped(r".*%[Yy].*", "'%d/%m/%Y %H:%M', with strptime's codes")]


class _Section(BaseModel):
    """Its validator is slow to build, so the defaults are made with `model_construct`."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {k: v for k, v in data.items() if v is not None or k not in cls.model_fields}


class GitHubSettings(_Section):
    """GitHub issues. The action reads its own repository's with no set-up."""

    enabled: bool = Field(default=True, description="Set to false to leave GitHub issues unread.")
    repository: _Repository | None = Field(
        default=None, description="The owner/name that holds the issues. Needed outside the action."
    )
    labels: _Names = Field(
        default=(), description="The labels that mark a bug, in place of the usual."
    )
    types: _Names = Field(
        default=(), description="The issue types that mark a bug, in place of the usual."
    )


class GitLabSettings(_Section):
    """GitLab issues. A pipeline with GITLAB_TOKEN reads its own project's with no set-up."""

    enabled: bool = Field(default=True, description="Set to false to leave GitLab issues unread.")
    project: _ProjectPath | None = Field(
        default=None, description="The group/name that holds the issues. Needed outside a pipeline."
    )
    labels: _Names = Field(
        default=(), description="The labels that mark a bug, in place of the usual."
    )


class JiraSettings(_Section):
    """Jira Cloud or Data Center. The token comes from JIRA_TOKEN, never from this file."""

    url: _JiraUrl | None = Field(default=None, description="The site's address.")
    project: Annotated[tuple[_Project, ...], _List] = Field(
        default=(), description="The project's key, or several."
    )
    types: _Names = Field(
        default=(), description="The issue types that mark a bug, in place of the usual."
    )

    @model_validator(mode="after")
    def _complete(self) -> "JiraSettings":
        if bool(self.url) != bool(self.project):
            raise ValueError("set both url and project")
        return self


class TrackerSettings(_Section):
    """Where bug reports come from."""

    github: GitHubSettings = GitHubSettings.model_construct()
    gitlab: GitLabSettings = GitLabSettings.model_construct()
    jira: JiraSettings = JiraSettings.model_construct()
    date_format: _DateFormat | None = Field(
        default=None,
        description="The dates in a CSV export, in strptime's codes, such as %d/%m/%Y %H:%M.",
    )


class VersionSettings(_Section):
    """How history is cut into versions."""

    per_year: float = Field(
        default=3, ge=0.1, le=366, description="About how many versions a year."
    )
    tag_pattern: str | None = Field(
        default=None, description="A glob for release tags, such as core-v*."
    )


class Settings(_Section):
    """Faultcast's settings. Every one is optional."""

    branch: str | None = Field(
        default=None, description="The branch where pull requests land, if it is not found rightly."
    )
    include: _Globs = Field(default=(), description="Files to score though the defaults skip them.")
    exclude: _Globs = Field(default=(), description="Files to skip. This beats include.")
    fixes: Annotated[_Names, AfterValidator(_fix_entries)] = Field(
        default=(), description="Ids of commits that are fixes; '!id' vetoes one."
    )
    mute: _Muted = Field(
        default={}, description="Kinds of check to only count, each with globs or for all files."
    )
    tracker: TrackerSettings = TrackerSettings.model_construct()
    versions: VersionSettings = VersionSettings.model_construct()
    encoder: str | None = Field(
        default=None, description="The full profile's encoder: a name or a folder."
    )

    def scope(self) -> Scope:
        return Scope(self.include, self.exclude)

    def is_muted(self, kind: str, path: str) -> bool:
        return Scope(include=self.mute.get(kind, ())).is_included(path)


def parse_settings(content: bytes | None, path: str = SETTINGS_PATH) -> Settings:
    """The settings in the file's bytes, or the defaults if there is no file."""
    if not content:
        return Settings.model_construct()
    if len(content) > MAX_BYTES:
        raise FaultcastError(f"{path} is over 1 MiB. Pass long lists with --fixes.")
    from faultcast.bot.settings.loose_yaml import load_yaml

    try:
        return Settings.model_validate(load_yaml(content, path) or {})
    except ValidationError as error:
        raise FaultcastError(f"{path}: {_explain(error.errors()[0])}") from None


def setting_names(section: type[BaseModel] = Settings, prefix: str = "") -> list[str]:
    """Every section and setting, as a dotted name."""
    names = []
    for name, field in section.model_fields.items():
        names.append(prefix + name)
        if isinstance(field.default, _Section):
            names += setting_names(type(field.default), f"{prefix}{name}.")
    return names


def _explain(error: ErrorDetails) -> str:
    name = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        if re.search("token|password|secret", name, re.IGNORECASE):
            return f"remove {excerpt(name)}. Use GITHUB_TOKEN, GITLAB_TOKEN or JIRA_TOKEN."
        if name in setting_names():
            return f"write {name} as nested sections, one name on each line."
        return f"there is no setting {excerpt(name)}. Did you mean {_nearest(name)}?"
    if error["type"] == "model_type":
        inner = [known for known in setting_names() if known.rpartition(".")[0] == name]
        return f"{name or 'the file'} must hold `name: value` lines, for {', '.join(inner)}."
    if error["type"] == "tuple_type":
        return f"{name} must be a list, with `- ` before each item."
    problem = error["msg"].removeprefix("Value error, ")
    return f"{name}: {problem}" + ("" if problem.endswith("?") else ".")


def _nearest(name: str) -> str:
    """The last part counts double, so that a setting in the wrong section is found too."""

    written = name[:100].lower()

    def likeness(known: str) -> float:
        whole = difflib.SequenceMatcher(None, written, known)
        last = difflib.SequenceMatcher(None, written.rpartition(".")[2], known.rpartition(".")[2])
        return whole.ratio() + 2 * last.ratio()

    return max(setting_names(), key=likeness)
