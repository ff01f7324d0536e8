"""The forecast's page, in a real browser."""

import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from faultcast.bot.report.backtest.page import render_html, render_markdown
from faultcast.bot.report.backtest.wording import LISTS
from faultcast.bot.report.forecast.formats import render_forecast
from faultcast.bot.report.forecast.schema import Plan
from faultcast.models.backtest.forecast import ForecastRecord, ListResult
from tests.backtest.conftest import predictions  # noqa: F401
from tests.backtest.test_report import backtest  # noqa: F401
from tests.support.forecasts import SHOP, forecast, huge_forecast
from tests.support.reports import FIX

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, BROWSERS)), None)
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
CART, COUPON, SHELF, PAGE, FORM = SHOP

pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium: run .ci/install-programs")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a forecast or any HTML, which must ask for nothing else and raise no error."""
    file, noise = tmp_path / "forecast.html", []

    def open_page(found, **device):
        file.write_text(
            found if isinstance(found, str) else render_forecast(found, "html"), "utf-8"
        )
        page = stack.enter_context(browser.new_context(**device)).new_page()
        page.on("request", lambda it: it.url.startswith(file.as_uri()) or noise.append(it.url))
        page.on("console", lambda it: it.type != "error" or noise.append(it.text))
        page.on("pageerror", noise.append)
        page.goto(file.as_uri())
        return page

    with ExitStack() as stack:
        yield open_page
    assert noise == []


def tile(page, name):
    return page.locator(f'#tiles [aria-label^="{name}:"]')


def expect_rows(page, *paths):
    expect(page.locator("#files td button")).to_have_text([it.split("/")[-1] for it in paths])


def painted(page, name):
    """The colour in the middle of a file's tile."""
    return tile(page, name).evaluate(
        """it => [...document.querySelector("canvas").getContext("2d").getImageData(
            it.offsetLeft + it.offsetWidth / 2, it.offsetTop + it.offsetHeight / 2, 1, 1).data]"""
    )[:3]


def lightness(colour):
    red, green, blue = ((part / 255) ** 2.2 for part in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_the_map_zooms_and_tells_a_files_story(show):
    page = show(forecast(address="https://example.com/team/shop"))
    tile(page, "cart").click()
    expect(page.locator("#crumbs")).to_have_text("Whole repository / core/src / cart")
    expect_rows(page, CART, COUPON)
    large, small = (tile(page, it).bounding_box() for it in ("Cart.java", "Coupon.java"))
    areas = [box["width"] * box["height"] for box in (large, small)]
    assert areas[0] / areas[1] == pytest.approx(400 / 100, rel=0.02)

    tile(page, "Coupon.java").click()
    expect(page.locator("#count")).to_have_text("2 functions in Coupon.java")
    expect_rows(page, "Stock.take", "Stop at the limit")
    tile(page, "take").click()
    story = page.get_by_role("dialog", name="Stock.take")
    for part in (
        "Makes 4 decisions",
        "40%",
        "Number 2 of 5",
        "Step 1 of",
        "2 fixes among 5",
        "Stop at the limit",
    ):
        expect(story).to_contain_text(part)
    link = story.get_by_role("link", name=FIX[:7])
    expect(link).to_have_attribute("href", f"https://example.com/team/shop/commit/{FIX}")

    page.go_back()
    expect(story).to_be_hidden()
    page.locator("#modules").get_by_role("link", name="web").click()
    expect_rows(page, PAGE, FORM)
    page.get_by_role("button", name="Whole repository").click()
    expect_rows(page, *SHOP)


def test_risk_shows_without_colour_vision_in_both_themes(show):
    risks = {f"F{n}.java": (it, 100) for n, it in enumerate((0.9, 0.6, 0.4, 0.2, 0.1, 0.01))}
    page = show(forecast(risks))
    expect(tile(page, "F1.java")).to_have_text("F1.java60%")
    expect(tile(page, "F0.java")).to_have_text("F0.java≈6 fixes")
    light = [lightness(painted(page, name)) + 0.05 for name in risks]
    page.emulate_media(color_scheme="dark")
    page.reload()
    dark = [lightness(painted(page, name)) + 0.05 for name in risks]
    assert all(light[at + 1] / light[at] > 1.2 < dark[at] / dark[at + 1] for at in range(5))


def test_the_table_sorts_and_filters_and_lists_the_plan(show):
    page = show(forecast())
    page.get_by_role("button", name="Lines", exact=True).click()
    expect_rows(page, SHELF, PAGE, CART, FORM, COUPON)
    page.locator("[aria-sort=descending] button").click()
    expect_rows(page, COUPON, FORM, CART, PAGE, SHELF)
    page.get_by_label("Filter by path").fill("CORE c.")
    expect(page.locator("#tiles")).to_have_text("Nothing here fits.")
    page.get_by_label("Filter by path").fill("WEB .ts")
    expect_rows(page, FORM, PAGE)
    expect(page.locator("#tiles .file")).to_have_count(2)
    page.get_by_label("Filter by path").fill("")
    page.get_by_role("link", name="reading plan").click()
    expect(page.locator("#files td .note bdi")).to_have_text([f"{COUPON}:12", f"{CART}:12"])
    expect(page.locator("#count")).to_have_text("2 functions of the reading plan")


def test_the_keyboard_alone_will_do(show):
    page = show(forecast())
    page.get_by_role("button", name="Whole repository").focus()
    for key, focused in [
        ("Tab", "core/src"),
        ("ArrowRight", "web/src"),
        ("Enter", "Page.ts"),
        ("ArrowRight", "Form.ts"),
    ]:
        page.keyboard.press(key)
        expect(tile(page, focused)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Form.ts")).to_be_visible()
    page.keyboard.press("Escape")
    expect(tile(page, "Form.ts")).to_be_focused()
    expect_rows(page, PAGE, FORM)
    page.keyboard.press("Escape")
    expect_rows(page, *SHOP)
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Order")).to_be_focused()


def test_the_view_before_a_release_fits_a_phone(show):
    page = show(forecast(changed=[COUPON, PAGE], words="Unbroken" * 20), **PHONE)
    expect(page.locator("h1")).to_contain_text("Of 2 files changed since v1.2")
    expect(page.locator("#changes")).to_contain_text("Riskiest of 7 changes")
    expect(page.locator("#changes")).to_contain_text("Cart.java.test")
    expect(page.locator("#changes")).to_contain_text("Cart.java:41")
    expect_rows(page, COUPON, PAGE)
    page.get_by_text("All files").tap()
    expect_rows(page, *SHOP)
    tile(page, "Shelf.java").tap()
    widths = "[document.documentElement, story].map(it => it.scrollWidth)"
    assert page.evaluate(widths) == [360, 360]
    page.get_by_role("button", name="Close").tap()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_repositorys_text_stays_text(show):
    words = "</script><!--<script><img src=x> &amp; \"{{ 1 }}' ##[x]"
    path = "__proto__/<i>a&b #1/<img src=x>\u202e.java"
    found = forecast({path: (0.5, 9), "b/B.java": (0.1, 9)}, changed=[path], words=words)
    assert "##[" not in render_forecast(found, "html")
    page = show(found)
    expect(page.locator("#changes")).to_contain_text(words.removesuffix("[x]"))
    page.locator("#files td button").click()
    expect(page.locator("#story h2")).to_have_text("<img src=x>\\u202e.java")
    expect(page.locator("#story .fixes")).to_contain_text(words)
    page.get_by_role("link", name="See its functions on the map").click()
    expect(page.locator("#files td button")).to_have_text(["Stock.take", words])
    expect(page.locator("img, i")).to_have_count(0)
    policy = page.locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_a_phone_shows_the_part_of_a_name_that_differs(show):
    modules = ["bulkhead", "cache", "circuitbreaker", "core", "feign", "hedge"]
    modules += ["kotlin", "metrics", "reactor", "retry", "spring", "vavr"]
    paths = [f"resilience4j-{it}/src/main/java/io/github/Config.java" for it in modules]
    page = show(forecast(dict.fromkeys(paths, (0.3, 100))), **PHONE)
    labels = page.locator("#tiles .folder").all_inner_texts()
    starts = [label.partition("/")[0] for label in labels]
    assert sorted(re.split("[…-]", start)[-1] for start in starts) == modules
    assert "…circuitbreaker" in starts
    expect(page.locator("#files td:nth-child(2) .note")).to_have_text(
        [f"in resilience4j-{it}" for it in modules]
    )
    expect(page.locator("#tiles .file span:first-child")).to_contain_text(["bulkhead"])


def test_a_double_click_opens_a_story_and_back_does_not_open_it_again(show):
    page = show(forecast())
    tile(page, "core/src").dblclick()
    expect_rows(page, CART, COUPON, SHELF)
    page.locator("#files").get_by_role("button", name="Shelf.java").dblclick()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    page.wait_for_function("() => !navigation.transition && navigation.canGoForward")
    page.go_back()
    expect_rows(page, *SHOP)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_address_and_the_links_keep_the_view(show):
    page = show(forecast(changed=[COUPON, PAGE]))
    page.get_by_text("All files").click()
    page.get_by_label("Filter by path").fill("java")
    page.get_by_role("button", name="Lines", exact=True).click()
    page.get_by_role("link", name="the riskiest changes").click()
    page.get_by_role("link", name="How to read this page").click()
    page.locator("#modules").get_by_role("link", name="core").click()
    page.reload()
    expect(page.get_by_label("Filter by path")).to_have_value("java")
    expect(page.locator("#count")).to_have_text("3 files in core/src")
    expect_rows(page, SHELF, CART, COUPON)


def test_an_empty_release_names_its_repository_and_explains_itself(show):
    empty = Plan(paths=[], lines=0, line_share=0, defect_share=0)
    found = forecast(changed=[], name="shop <b>")
    since = found.since.model_copy(update={"riskiest": [], "tests": [], "changes": 0})
    page = show(found.model_copy(update={"plan": empty, "since": since, "modules": []}), **PHONE)
    expect(page).to_have_title("Faultcast forecast of shop <b>")
    expect(page.locator("h1")).to_have_text("No production file has changed since v1.2.")
    expect(page.locator("#views label")).to_have_text(["All files"])
    expect(page.locator("#about dt")).to_have_text(["Risk", "The reading plan", "LDFR and Ada4DP"])
    expect_rows(page, *SHOP)


def test_a_backtest_that_loses_says_so_and_fits_a_phone(show, backtest):  # noqa: F811
    summary, rows = backtest(text="Unbroken" * 9)
    found = dict.fromkeys(LISTS, ListResult(auc=0.774, average_precision=0.627, found_in_plan=0.3))
    found["size"] = ListResult(auc=0.777, average_precision=0.669, found_in_plan=0.1)
    record = ForecastRecord(files=70, fixed_files=20, methods=found, training_gain=None)
    summary = summary.model_copy(update={"forecast": record})
    loss = (
        "The forecast trails a plain list here: size on AUC (0.774 against 0.777); "
        "size on average precision (0.627 against 0.669)."
    )
    assert loss in render_markdown(summary)
    page = show(render_html(summary, rows, None, "shop"), **PHONE)
    expect(page.locator("header")).to_contain_text("Faultcast backtest of shop")
    expect(page.locator("ul")).to_contain_text(loss)
    page.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
    edges = "all => all.map(it => it.getBoundingClientRect().left + it.scrollWidth)"
    assert max(page.locator("td").evaluate_all(edges)) <= 360


def test_twenty_thousand_files_make_a_small_page(show, tmp_path):
    page = show(huge_forecast())
    expect(page.locator("#count")).to_have_text("20,000 files")
    assert page.locator("*").count() < 1500
    assert (tmp_path / "forecast.html").stat().st_size < 2_500_000
    page.locator("canvas").click(position={"x": 30, "y": 60}, force=True)
    expect(page.locator("#crumbs")).to_contain_text("/src / part")
    page.get_by_role("button", name="Whole repository").click()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#files tbody tr")).to_have_count(215)
    page.get_by_label("Filter by path").fill("service19999")
    expect_rows(page, "Service19999.java")
