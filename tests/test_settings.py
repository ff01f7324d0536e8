import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from faultcast.bot.settings.reading import read_settings
from faultcast.bot.settings.schema import MAX_BYTES, Settings, parse_settings, setting_names
from faultcast.mining.git.repository import open_repository
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.errors import FaultcastError

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "settings.md").read_text("utf-8")
EXAMPLE = "".join(re.findall(r"```yaml\n(.*?)```", PAGE, re.S))


@pytest.mark.parametrize(
    "content", [None, b"", b"# nothing\n", b"---\n", b"exclude:\ntracker:\n  jira:\nencoder: ~\n"]
)
def test_nothing_set_means_the_defaults(content):
    assert parse_settings(content) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_documented_example(encoding):
    settings = parse_settings(EXAMPLE.replace("\n", "\r\n").encode(encoding))
    assert settings.scope() == Scope(("test-kit/src/main",), ("**/legacy/**",))
    assert settings.fixes == ("1a2b3c4d", "!9f8e7d6c")
    assert settings.tracker.github.labels == ("bug", "type: defect")
    assert settings.tracker.jira.project == ("SHOP",)
    assert settings.versions.per_year == 4


@pytest.mark.parametrize(
    "text",
    [
        "fixes:\n- 0123456\n- 1234e56 # a note\n- !ABCDEF1\n- !7654321\n-\n",
        "fixes: [0123456, 1234e56, !abcdef1, !7654321]",
        "fixes: |\n  0123456\n  1234e56 Mend the parser\n  # later\n  !abcdef1\n  !7654321\n",
    ],
)
def test_ids_and_vetoes_need_no_quotes(text):
    assert parse_settings(text.encode()).fixes == ("0123456", "1234e56", "!abcdef1", "!7654321")


def test_the_file_may_be_at_the_root_but_not_in_two_places(repo):
    at_root = repo.commit("Set up", {".faultcast.yml": "exclude: a"})
    twice = repo.commit("Again", {".github/faultcast.yml": "exclude: b"})
    with open_repository(repo.path) as repository:
        assert read_settings(repository, at_root).exclude == ("a",)
        with pytest.raises(FaultcastError, match="Keep one of them"):
            read_settings(repository, twice)


def test_globs_need_no_quotes_and_aliases_still_work():
    settings = parse_settings(b"include: &a\n- **/gen/**\n- a\\b\nexclude: *a\n")
    assert settings.include == settings.exclude == ("**/gen/**", "a/b")
    assert parse_settings(b"exclude: *Dto.java").exclude == ("*Dto.java",)


@pytest.mark.parametrize(
    ("root", "page"),
    [
        ("https://acme.example/jira", "/browse/SHOP-1"),
        ("https://acme.example/jira", "/secure/RapidBoard.jspa?rapidView=7"),
        ("https://issues/jira", "/"),
        ("https://acme.atlassian.net", "/jira/software/c/projects/SHOP/boards/1?selectedIssue=2"),
        ("https://acme.atlassian.net", "/jira/your-work"),
        ("https://work.acme.example", "/jira/software/projects/SHOP/boards/1"),
        ("https://api.atlassian.com/ex/jira/1a2b-3c", ""),
    ],
)
def test_a_jira_address_copied_from_the_browser(root, page):
    text = f"tracker: {{jira: {{url: '{root}{page}', project: shop}}}}"
    jira = parse_settings(text.encode()).tracker.jira
    assert (jira.url, jira.project) == (root, ("SHOP",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"exlude: [a]", "no setting 'exlude'. Did you mean exclude?"),
        (b"exlude:", "Did you mean exclude?"),
        (b"versions: {per-year: 2}", "Did you mean versions.per_year?"),
        (b"jira: {url: x}", "Did you mean tracker.jira?"),
        (b"versions.per_year: 2", "write versions.per_year as nested sections"),
        (b"versions: {per_year: 0}", "versions.per_year: Input should be greater"),
        (b"versions: {per_year: nan}", "versions.per_year: Input should be"),
        (b"tracker: jira", "tracker must hold `name: value` lines, for tracker.github, "),
        (b"- a", "the file must hold `name: value` lines"),
        (b"exclude: {a: b}", "exclude must be a list"),
        (b"exclude: a, b", "holds several globs"),
        (b"exclude: ['!a']", "cannot start with !"),
        (b"exclude: ['{1..99999999}']", "no range"),
        (b"fixes: [main]", "fixes: 'main' is not a commit id"),
        (b"tracker: {jira: {project: A}}", "set both url and project"),
        (b"tracker: {date_format: dd/MM/yy}", "with strptime's codes"),
        (b"tracker: {github: {repository: a/..}}", "write it like owner/name"),
        (b"tracker: {gitlab: {project: a/../b}}", "write it like group/name"),
        (b"exclude: [a]\nexclude: [b]", "line 2: 'exclude' is set twice"),
        (b"versions:\n\tper_year: 2", "line 2: found character '\\t'"),
        (b"exclude: [a]\n---\ninclude: [b]", "several documents"),
        (b"exclude: [caf\xe9]", "Save it as UTF-8"),
        pytest.param(b"- " * 5000, "nested too deeply", id="deep"),
        pytest.param(b" " * (MAX_BYTES + 1), "over 1 MiB", id="large"),
    ],
)
def test_mistakes_are_named(content, message):
    with pytest.raises(FaultcastError, match=r"^\.github/faultcast\.yml") as caught:
        parse_settings(content)
    assert message in str(caught.value)


@pytest.mark.parametrize("line", ["token: hunter2", "url: https://me:hunter2@acme.example"])
def test_a_secret_is_refused_and_not_repeated(line):
    with pytest.raises(FaultcastError) as caught:
        parse_settings(f"tracker:\n  jira:\n    {line}".encode())
    assert "hunter2" not in str(caught.value)


@given(st.lists(st.sampled_from([*"-:[]{}!*&?|,'~ \n", ": ", "fixes", "tracker", "a", "0123"])))
def test_any_text_gives_settings_or_one_message(parts):
    try:
        assert isinstance(parse_settings("".join(parts).encode()), Settings)
    except FaultcastError as error:
        assert "\n" not in str(error)


def test_the_published_schema_is_current_and_accepts_the_example():
    schema = json.loads((DOCS / "faultcast.schema.json").read_text("utf-8"))
    assert schema == Settings.model_json_schema(), "docs/settings.md says how to write it again"
    jsonschema.validate(yaml.safe_load(EXAMPLE), schema)
    jsonschema.validate({"exclude": "old"}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"exlude": []}, schema)


def test_the_page_lists_every_setting():
    names = setting_names()
    leaves = [name for name in names if not any(it.startswith(f"{name}.") for it in names)]
    assert re.findall(r"^\| `([a-z_.]+)` \|", PAGE, re.M) == leaves


@pytest.mark.parametrize(
    "text",
    [
        "mute:\n  order-changed:\n  constant-changed: [config, '*Dto.java']",
        "mute:\n- Order changed\n- constant-changed: config\n- constant_changed: *Dto.java",
    ],
)
def test_kinds_are_muted_everywhere_or_for_some_paths(text):
    is_muted = parse_settings(text.encode()).is_muted
    paths = ["a/config/B.java", "a/BDto.java", "a/B.java"]
    assert [is_muted("order-changed", path) for path in paths] == [True, True, True]
    assert [is_muted("constant-changed", path) for path in paths] == [True, True, False]
    assert not is_muted("bound-changed", paths[0])


def test_a_mistyped_kind_is_an_error_that_names_the_nearest():
    with pytest.raises(FaultcastError, match=r"mute: .* Did you mean bound-changed\?$"):
        parse_settings(b"mute: bounds-change")
