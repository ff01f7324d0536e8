import csv
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ranking.tables import tables
from faultcast.bot.report.backtest.address import web_address
from faultcast.bot.report.backtest.page import render_html, render_markdown
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository
from faultcast.models.backtest.labels import LabelQuality, Truth
from faultcast.models.backtest.summary import BacktestSummary, CitedCommit, summarise
from faultcast.models.ranker.levels import Levels
from faultcast.models.storage.manifest import Manifest

MARKUP = '<i title="x">&amp;'
IDS = [f"{number:08x}" * 5 for number in range(42)]
ADDRESS = "https://github.com/shop/cart"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


@pytest.fixture(scope="module")
def backtest(predictions):
    def run(defects=12, judged=True, text=MARKUP):
        defective = np.arange(40) < defects
        rows = predictions(
            commit=IDS[1:41],
            path=f"={text}.java",
            defective=defective,
            plain_defective=defective,
            judged=judged,
            fix=IDS[41],
            risk=np.linspace(0.8, 0.02, 40),
            change_level=["high"] * 10 + ["low"] * 30,
        )
        quality = LabelQuality(
            changes=42,
            fixes=1,
            fixes_by_source={"message": 1},
            traced_fixes=1,
            median_days_to_fix=40,
            min_age_days=40,
            is_young=True,
        )
        history = SimpleNamespace(changes=[Change(id, 0, "a", f"{text}\n\nBody") for id in IDS])
        levels = Levels(usual=0.1, medium=0.2, high=0.3)
        manifest = Manifest(kind="trained", levels=levels, trained_until=IDS[0])
        return summarise(rows, Truth(history, {}, quality), manifest, False, seed=0), rows

    return run


def test_the_page_is_self_contained_and_keeps_text_as_text(backtest):
    summary, rows = backtest()
    page = Page(render_html(summary, rows, ADDRESS))
    assert "Faultcast ranks files better than diff size here" in page.text
    assert "at least 40 days old" in page.text
    assert f"={MARKUP}.java" in page.text
    assert set(page.values("title")) == {f"={MARKUP}.java"}
    assert not {"i", "script", "link"} & {tag for tag, _ in page.tags}
    assert [source[:19] for source in page.values("src")] == ["data:image/svg+xml;"] * 2
    assert [it.change.id for it in summary.catches] == IDS[1:6]
    assert [it.change.id for it in summary.misses] == [IDS[12], IDS[11]]
    linked = [*IDS[:6], IDS[11], IDS[12], IDS[41]]
    assert set(page.values("href")) == {ADDRESS, *(f"{ADDRESS}/commit/{id}" for id in linked)}


def test_without_an_address_nothing_links_and_the_page_is_reproducible(backtest):
    html = render_html(*backtest(), None)
    assert Page(html).values("href") == []
    assert html == render_html(*backtest(), None)


@pytest.mark.parametrize("options", [{"defects": 0}, {"defects": 3}, {"judged": False}])
def test_too_few_defects_give_no_verdict(backtest, options):
    summary, rows = backtest(**options)
    for text in (Page(render_html(summary, rows, None)).text, render_markdown(summary)):
        assert "There are too few known defects for a verdict" in text
        assert "better than" not in text
    assert BacktestSummary.model_validate_json(summary.model_dump_json()) == summary


def test_a_merge_is_shown_by_its_title_and_names_nobody():
    merge = Change(IDS[0], 0, "a", "Merge pull request #7 from dev/cart\n\nAdd a cart\nMore")
    assert CitedCommit.of(merge).subject == "Add a cart (#7)"


def test_markdown_sets_faultcast_beside_lines_added(backtest):
    summary, _ = backtest()
    lines = render_markdown(summary).splitlines()
    assert "| Lines added | 0.500 | 0.300 | 0.200 | n/a | 0.500 | 0.200 |" in lines
    assert "| high | 10 (25%) | 10 (100%) |" in lines
    means = next(tables({"shop": summary}, {"shop": [0, 0]}))
    assert "| Lines added | 0.500 | 0.300 | 0.200 | nan | 0.500 | 0.200 |" in means


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_a_path_stays_text_in_a_spreadsheet(predictions, tmp_path_factory, name):
    file = tmp_path_factory.getbasetemp() / "predictions.csv"
    predictions(commit=["c"], path=f"={name}\udcff.java", risk=1 / 3).write(file)
    with file.open(encoding="utf-8", newline="") as table:
        header, row = csv.reader(table)
    assert ",".join(header[:9]) == "commit,path,defective,risk,rank,builtin,ldfr,ada4dp,lines_added"
    assert row[:5] == ["c", f"'={name}\\xff.java", "0", repr(1 / 3), "1"]


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://github.com/shop/cart.git", ADDRESS),
        ("https://user:secret@github.com/shop/cart/", ADDRESS),
        ("https://user:se/c@ret@github.com/shop/cart", ADDRESS),
        ("git@github.com:shop/cart.git", ADDRESS),
        ("ssh://git@github.com:22/shop/cart.git", ADDRESS),
        ("http://git.example:8080/a/b/c.git", "http://git.example:8080/a/b/c"),
        ("https://git.example/shop/cart?token=secret", None),
        ("git@work-alias:shop/cart.git", None),
        ("/srv/shop/cart.git", None),
        (None, "https://hub.example/from/action"),
    ],
)
def test_the_web_address_never_holds_a_login(repo, monkeypatch, remote, address):
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://hub.example")
    monkeypatch.setenv("GITHUB_REPOSITORY", "from/action")
    if remote:
        repo.git("remote", "add", "origin", remote)
    with open_repository(repo.path) as repository:
        assert web_address(repository) == address
