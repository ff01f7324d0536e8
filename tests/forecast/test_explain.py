import json

import pytest

import faultcast as api
from tests.support.markdown import Page
from tests.support.small_shop import (
    PRICES,
    SHELF,
    SHELF_TEST,
    STORE,
    build_shop,
    commit_fixes_of_issues,
    shelf,
)


def test_a_functions_story(faultcast, shop):
    code, out, _ = faultcast("explain", f"{SHELF}:7", "--repo", shop.path, "--format", "json")
    story = json.loads(out)
    assert (code, story["schema"], story["files"]) == (0, 1, 6)
    assert (story["function"], story["start"], story["end"]) == ("take", 6, 12)
    [fix] = story["fixes"]
    assert (fix["commit"], fix["subject"]) == (shop.fix, "Fix an overflow of the shelf")
    assert [cause["commit"] for cause in fix["caused_by"]] == [shop.cause]
    assert [it["path"] for it in story["companions"]] == [STORE]
    assert [it["path"] for it in story["tests"]] == [SHELF_TEST]
    assert story["file"] in api.forecast(shop.path).model_dump()["files"]


def test_a_functions_story_does_not_wait_for_a_long_history(faultcast, shop, monkeypatch):
    monkeypatch.setattr("faultcast.bot.commands.explain.MAX_UNMINED_CHANGES", 2)
    place = f"{SHELF}:7"
    quick = api.explain(place, repo=shop.path, since="v1.0").model_dump()
    for form in ("text", "markdown"):
        out = faultcast("explain", place, "--repo", shop.path, f"--format={form}").out
        assert "not mined yet" in out
        assert "Fix an overflow of the shelf" in out

    assert api.explain(SHELF, repo=shop.path).file  # a file's story mines the history
    whole = api.explain(place, repo=shop.path, since="v1.0").model_dump()
    assert whole["file"]["path"] == quick["path"] == SHELF
    fixes = [fix | {"caused_by": []} for fix in whole["fixes"]]
    assert quick == whole | {"file": None, "files": 0, "fixes": fixes}


def test_text_and_markdown(faultcast, shop):
    lines = faultcast("explain", "Shelf.java:2", "--repo", shop.path).out.splitlines()
    assert lines[:2] == [SHELF, "Line 2 is in no function, so this is the whole file's story."]
    assert lines[lines.index("Latest fixes to this file") :][1:3] == [
        f"  {shop.fix[:7]} 2017-09-13 Fix an overflow of the shelf",
        f"      probably caused by {shop.cause[:7]} 2017-08-14 Fill to the limit",
    ]
    page = Page(faultcast("explain", "Shelf.java:7", "--repo", shop.path, "--format=markdown").out)
    assert page.code[:2] == [SHELF, "take"]
    assert {"Fix an overflow of the shelf", "Fill to the limit", SHELF_TEST} <= set(page.code)


def test_other_functions_and_earlier_commits_have_no_such_fix(shop):
    assert api.explain(f"{SHELF}:15:9", repo=shop.path).fixes == []
    assert api.explain(SHELF, repo=shop.path, at="v1.0").fixes == []


def test_a_last_line_needs_no_line_end(shop):
    assert api.explain(f"{PRICES}:2", repo=shop.path).function == "mean"


def test_a_path_is_from_here_from_the_root_or_absolute(shop, monkeypatch):
    monkeypatch.chdir(shop.path / "web")
    assert api.explain("util.py").file.path == "web/util.py"
    for typed in ("../pricing/util.py", "pricing/util.py", shop.path / "pricing/util.py"):
        assert api.explain(typed).file.path == "pricing/util.py"
    assert api.explain("./util.py", repo="..").file.path == "web/util.py"


@pytest.mark.parametrize(
    "pasted",
    [
        "site-packages/pricing/util.py",
        "/opt/app/.venv/lib/python3.12/site-packages/pricing/util.py",
        r"C:\Python\Lib\site-packages\pricing\util.py",
        "/home/runner/work/shop/shop/pricing/util.py",
    ],
)
def test_a_path_may_come_from_another_machine(shop, pasted):
    assert api.explain(f"{pasted}:1", repo=shop.path).file.path == "pricing/util.py"


def test_lines_count_as_in_the_editor(tmp_path):
    own = build_shop(tmp_path / "shop")
    own.repo.git("checkout", "-qb", "topic")
    own.repo.commit("Add a note", {SHELF: "// A note.\n" * 4 + shelf()})
    (own.path / SHELF).write_text("// A note.\n" * 12 + shelf())
    story = api.explain(f"{SHELF}:19", repo=own.path)
    assert (story.function, story.start, story.fixes[0].commit) == ("take", 18, own.fix)
    assert api.explain(f"{SHELF}:19", repo=own.path, at="topic").function == "label"


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("", "Name a file to explain"),
        ("Rack.java", "has no file 'Rack.java'"),
        ("site-packages/requests/util.py", "has no file 'site-packages/requests/util.py'"),
        ("web", "has no file 'web'"),
        ("util.py", "fits both pricing/util.py and web/util.py"),
        ("ShelfTest.java", f"{SHELF_TEST} is not production code that Faultcast reads (test)"),
        ("README.md", "(not source)"),
        ("Shelf.java:0", "has lines 1 to 17, and no line 0"),
        ("Shelf.java:18", "has lines 1 to 17, and no line 18"),
    ],
)
def test_a_wrong_place_is_explained(faultcast, shop, place, message):
    code, out, err = faultcast("explain", place, "--repo", shop.path)
    assert (code, out) == (2, "") and message in err


def test_only_a_forecast_advises_to_set_a_tracker(repo, caplog):
    commit_fixes_of_issues(repo)
    api.explain(STORE, repo=repo.path)
    assert "no tracker is set" not in caplog.text
    api.forecast(repo.path)
    assert "Commit messages name 3 SHOP issues, but no tracker is set" in caplog.text
