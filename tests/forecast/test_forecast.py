import json
import shutil

import pytest

import faultcast as api
from faultcast.bot.report.forecast.build import module_totals
from faultcast.bot.report.forecast.formats import render_forecast
from faultcast.bot.report.forecast.wording import summary
from faultcast.models.storage.folders import BUILTIN, MANIFEST_FILE
from tests.support import forecasts
from tests.support.markdown import Page
from tests.support.repo import RepoBuilder
from tests.support.small_shop import CART, PRICES, SHELF, SHELF_TEST, STORE, prices, shelf


def test_json_ranks_every_production_file(faultcast, shop):
    code, out, _ = faultcast("forecast", shop.path, "--format", "json")
    found = json.loads(out)
    assert (code, found["schema"], found["at"]) == (0, 1, shop.last)
    assert (found["model"]["kind"], found["since"]) == ("builtin", None)
    files = {file["path"]: file for file in found["files"]}
    lines = {SHELF: 14, STORE: 6, PRICES: 2, CART: 3, "pricing/util.py": 1, "web/util.py": 1}
    assert {path: file["lines"] for path, file in files.items()} == lines
    assert [file["rank"] for file in files.values()] == [1, 2, 3, 4, 5, 6]
    risks = [file["risk"] for file in files.values()]
    assert risks == sorted(risks, reverse=True) and 0 < risks[-1] < risks[0] < 1
    assert files[SHELF]["scores"].keys() == {"ldfr", "ada4dp"}
    assert files[SHELF]["reasons"][0] == {
        "text": "1 fix among 3 changes in the last year",
        "commits": [shop.fix],
    }
    assert sum(module["expected"] for module in found["modules"]) == pytest.approx(sum(risks))
    planned = [files[path] for path in found["plan"]["paths"]]
    assert planned and all(file["in_plan"] for file in planned)
    assert all(file["expected_fixes"] >= file["risk"] for file in files.values())


def test_the_plan_holds_functions_with_logic_and_their_past_through_a_move(repo):
    def function(name, bound):
        guard = f"    if len(items) > {bound}:\n        drop_{name}(items, {bound})\n"
        return f"def {name}(items):\n{guard}    return items\n"

    calm = {
        f"calm{n}.py": function(f"calm{n}", n) + "def size():\n    return 1\n" for n in range(7)
    }
    repo.commit("Start", calm | {"old.py": function("trim", 1), "version.py": "V = 0\n"})
    repo.commit("Trim later", {"old.py": function("trim", 2), "version.py": "V = 1\n"})
    fix = repo.commit("Fix the trim", {"old.py": function("trim", 2).replace("> 2", ">= 2")})
    moved = "LIMIT = 3\n" + function("trim", 2).replace("> 2", ">= 2")
    repo.commit("Move it", {"old.py": "X = 1\n", "new.py": moved, "version.py": "V = 2\n"})
    found = api.forecast(repo.path)
    first, second = found.plan.functions
    assert (first.path, first.function, first.start, first.end) == ("new.py", "trim", 2, 5)
    assert [(reason.text, reason.commits) for reason in first.reasons] == [
        ("Holds code from 1 fix among 2 changes of the last year", [fix]),
        ("Makes 1 decision in 4 lines", []),
    ]
    assert second.function.startswith("calm") and 0 < second.risk < first.risk
    assert (found.plan.paths, found.plan.lines) == (["new.py", second.path], 8)
    assert [it.commit for it in api.explain("new.py:3", repo=repo.path).fixes] == [fix]


def test_a_repository_without_functions_has_an_empty_plan(faultcast, repo):
    repo.commit("Start", {"version.py": "V = 0\n"})
    assert api.forecast(repo.path).plan.functions == []
    for format in ("text", "markdown", "html"):
        code, out, _ = faultcast("forecast", repo.path, "--format", format)
        assert code == 0 and "Reading plan" not in out


def test_a_check_has_its_line_as_of_the_release(repo):
    repo.commit("Start", {SHELF: shelf("<"), PRICES: prices()})
    repo.git("tag", "v1")
    kept = repo.commit("Fill up", {SHELF: shelf("<=")})
    lost = repo.commit("Halve", {PRICES: prices().replace("return 0", "return 1")})
    repo.commit("Go on", {SHELF: "// A note.\n" * 3 + shelf("<="), PRICES: "def mean(): ...\n"})
    found = api.forecast(repo.path, since="v1")
    checks = {change.commit: change.checks for change in found.since.riskiest}
    assert [(it.start, it.line_now) for it in checks[kept] + checks[lost]] == [(7, 10), (3, None)]
    text = render_forecast(found, "text")
    assert f"{SHELF}:10 in take" in text and f"{PRICES}:3 as of {lost[:7]}" in text


def test_at_knows_no_more_than_a_clone_that_ends_there(shop, tmp_path):
    now = api.forecast(shop.path)  # which leaves the future in the cache
    past = RepoBuilder(tmp_path / "past")
    past.git("pull", "-q", shop.path.as_uri(), "v1.0")
    then = api.forecast(shop.path, at="v1.0")
    assert then.model_dump() == api.forecast(past.path).model_dump()
    assert api.forecast(shop.path).files == now.files  # from the past's cache this time
    assert (then.at, sum(file.fixes for file in then.files)) == (shop.cause, 0)


def test_a_model_that_knows_the_future_is_refused(shop, tmp_path):
    manifest = shutil.copytree(BUILTIN, tmp_path / "model") / MANIFEST_FILE
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"trained_until": shop.fix}))
    with pytest.raises(api.FaultcastError, match="knows what came after"):
        api.forecast(shop.path, at="v1.0", model=manifest.parent)


def test_since_has_what_changed_its_checks_and_its_tests(shop):
    found = api.forecast(shop.path, since="v1.0")
    changed, since = {SHELF, STORE, PRICES}, found.since
    assert {file.path for file in found.files if file.changed} == changed
    assert set(found.plan.paths) <= changed
    assert (since.name, since.commit, since.changes, since.files) == ("v1.0", shop.cause, 3, 3)
    assert [test.path for test in since.tests] == [SHELF_TEST]
    last = next(change for change in since.riskiest if change.commit == shop.last)
    alone = api.score(shop.path, base="HEAD^", head="HEAD")
    assert (last.subject, last.risk) == ("Shorten the mean", alone.risk)
    assert last.checks[0].text == alone.checks[0].text


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_nothing_may_have_changed(faultcast, shop, format):
    code, out, _ = faultcast("forecast", shop.path, "--since", "v1.1", "--format", format)
    assert code == 0 and "No production file has changed since" in out
    assert "Reading plan" not in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "v9"], "'v9' names no commit"),
        (["--since", "v9"], "'v9' names no commit"),
        (["--at", "v1.0", "--since", "v1.1"], "'v1.1' comes after"),
    ],
)
def test_a_wrong_revision_is_named(faultcast, shop, options, message):
    code, out, err = faultcast("forecast", shop.path, *options)
    assert (code, out) == (2, "") and message in err


def test_text():
    files = dict(list(forecasts.SHOP.items())[2:4])
    found = forecasts.forecast(files, plan=["web/src/Page.ts"], changed=list(files))
    assert render_forecast(found, "text").splitlines() == [
        "Of 2 files changed since `v1.2`, fixes should touch fewer than one within a year.",
        "",
        "Riskiest of 7 changes",
        "  60% a1b2c3d 2023-11-14 Stop at the limit",
        "      core/src/stock/Shelf.java:41",
        "        `Stop at the limit` is gone.",
        "",
        "Tests to run",
        "      core/src/stock/Shelf.java.test, which calls `Stop at the limit`",
        "",
        "Riskiest files",
        "   1. core/src/stock/Shelf.java  20%  800 lines",
        "      2 fixes among 5 changes in the last year",
        "   2. web/src/Page.ts  10%  600 lines",
        "      2 fixes among 5 changes in the last year",
        "",
        "Reading plan: 1 function, with 20% of the lines, should include 70% of the functions "
        "that will need a fix.",
        "   1. Stock.take  10%  web/src/Page.ts:12",
        "      Makes 4 decisions in 30 lines.",
        "",
        "Files that fixes should touch, by module",
        "     0.2 of 1      core",
        "     0.1 of 1      web",
        "",
        "Model: built-in. `faultcast train` fits one to this repository.",
    ]


def test_the_repositorys_text_stays_text():
    def made(text):
        return forecasts.forecast(
            {f"{text}/{text}": (0.5, 9)}, changed=[f"{text}/{text}"], words=text
        )

    awkward = made("@octocat | <b> #12 [a](b) ##[x]\x1b[2J\n::error::")
    page, plain = (Page(render_forecast(it, "markdown")) for it in (awkward, made("a")))
    assert page.tags == plain.tags and "@" not in page.text and "#12" not in page.text
    text = render_forecast(awkward, "text")
    assert not any(part in text for part in ("\x1b", "##[", "\n::"))


def test_one_file_has_a_chance_and_no_count():
    assert summary(forecasts.forecast({"A.java": (0.25, 9)})) == (
        "The chance that a fix touches the one file at `c0ffee1` within a year is 25%."
    )


def test_a_repository_that_is_mostly_one_module_is_totalled_by_folder():
    paths = [*(f"app/{folder}/{n}.py" for folder in "ab" for n in range(3)), "setup.py"]
    totals = module_totals(forecasts.forecast(dict.fromkeys(paths, (0.5, 10))).files)
    assert [(it.path, it.files, it.lines, it.expected) for it in totals] == [
        ("app/a", 3, 30, 1.5),
        ("app/b", 3, 30, 1.5),
        (".", 1, 10, 0.5),
    ]
