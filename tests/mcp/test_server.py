"""`faultcast mcp`, through the SDK's own client."""

import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from faultcast.bot.agents import answers
from faultcast.bot.agents.server import build_server
from tests.support import reports
from tests.support.documented import blocks
from tests.support.small_shop import (
    CART,
    SHELF,
    SHELF_TEST,
    build_shop,
    commit_fixes_of_issues,
    shelf,
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    built = build_shop(tmp_path_factory.mktemp("shop"))
    (built.path / SHELF).write_text(shelf("<=", "rack"))
    return built


def ask(server, *calls):
    """The tools, and the results of the calls, which are all made at once."""

    async def talk():
        async with Client(server) as client:
            results = await asyncio.gather(*(client.call_tool(*call) for call in calls))
            return (await client.list_tools()).tools, results

    return asyncio.run(talk())


def test_the_documented_server_answers_on_standard_output(shop, caplog):
    [documented] = json.loads(blocks("docs/agents.md", "json")[0])["mcpServers"].values()
    arguments = ["-m", documented["command"], *documented["args"]]
    tools, results = ask(
        StdioServerParameters(
            command=sys.executable, args=arguments, env=dict(os.environ), cwd=shop.path
        ),
        ("score", {}),
        ("score", {"staged": True}),
        ("tests_to_run", {}),
        ("explain", {"path": "Shelf.java", "line": 7}),
        ("forecast", {"folder": "web", "limit": 50}),
        ("forecast", {"since": "v1.0", "limit": 1}),
        ("forecast", {"folder": str(shop.path / "web"), "limit": 50}),
        ("explain", {"path": "Shelf.java", "line": 7, "since": "v1.0"}),
        ("suspects", {"good": "v1.0", "evidence": "at shop.Shelf.take(Shelf.java:7)"}),
    )
    assert [tool.name for tool in tools] == [
        "score",
        "tests_to_run",
        "explain",
        "suspects",
        "forecast",
    ]
    assert all(tool.annotations.read_only_hint for tool in tools)
    score, staged, tests, story, folder, release, *more = (it.content[0].text for it in results)
    absolute, changes, suspects = more
    assert absolute == folder and "1 change to take since" in changes
    assert "Wrote line 7 in `take`, frame 1 of the trace" in suspects
    assert f"{SHELF}:7 in take" in score and shop.fix[:7] in score
    assert staged.startswith("No code to score")
    assert tests.startswith(f"{SHELF_TEST}, which ")
    assert "Latest fixes to take" in story and f"caused by {shop.cause[:7]}" in story
    listed = {line.split()[1].rstrip(":") for line in folder.splitlines()[2:]}
    assert listed == {CART, "web/util.py"}
    assert release.startswith("Of 3 files changed since `v1.0`") and release.count("\n") == 3
    assert f"{SHELF}:6 Shelf.take: Holds code from 1 fix" in release
    assert not [it for it in caplog.records if it.levelname == "ERROR"]  # as for a stray line


def test_bad_input_is_an_error_that_the_agent_can_mend(shop):
    _, results = ask(
        build_server(shop.path),
        ("score", {"base": "--all"}),
        ("explain", {"path": "Rack.java"}),
        ("forecast", {"limit": 0}),
    )
    for result, part in zip(results, ("names no commit", "has no file", "limit"), strict=True):
        assert result.is_error and part in result.content[0].text


def test_no_tool_advises_to_set_a_tracker(repo, caplog):
    commit_fixes_of_issues(repo)
    _, results = ask(build_server(repo.path), ("forecast", {}), ("explain", {"path": "Store.java"}))
    assert [result.is_error for result in results] == [False, False]
    assert "no tracker is set" not in caplog.text


def test_a_huge_change_has_a_short_answer():
    answer = answers.score(reports.huge_report())
    assert len(answer) < 2000 and answer.endswith("Not listed: 2,495 more scored files.\n")


def test_a_missing_extra_is_named():
    script = (
        "import sys\n"
        "class Without:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'mcp': raise ModuleNotFoundError(name=name)\n"
        "sys.meta_path.insert(0, Without)\n"
        "import faultcast.__main__"
    )
    done = subprocess.run([sys.executable, "-c", script, "mcp"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "pip install '.[mcp]'" in done.stderr
