"""The page in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from stock_news.report.page import render
from stock_news.report.summary import summarise
from tests.report.made_up import SCRIPT, TICKER


@pytest.fixture(scope="module")
def opened(full_run, tmp_path_factory):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Put chromium on the PATH.")
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(render(full_run, summarise(full_run)), encoding="utf-8")
    problems, requests = [], []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(offline=True)
        page.on(
            "console", lambda said: said.type in ("error", "warning") and problems.append(said.text)
        )
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        yield page, problems, requests


@pytest.fixture
def page(opened):
    page, problems, requests = opened
    yield page
    assert problems == []
    assert requests == [page.url]


def test_every_chart_in_view_is_drawn(page):
    drawn = page.eval_on_selector_all(
        ".chart:visible, #stock-chart",
        "charts => charts.map(c => c.querySelectorAll('.trace').length)",
    )
    assert len(drawn) == 14
    assert all(drawn)


def test_the_forecast_sorts_and_searches(page):
    first = page.locator("#forecasts tbody tr:visible th").first
    for ticker in ("S005", TICKER):
        page.get_by_role("button", name="Expected").click()
        expect(first).to_have_attribute("data-ticker", ticker)
    page.fill("#search", "DOUBLES")
    expect(page.locator("#matches")).to_have_text("1 of 6 stocks")
    first.click()
    expect(page.locator("#stock")).to_have_value("S001")


def test_menus_switch_the_tables_and_charts(page):
    page.select_option("[data-shows=target]", "move_size")
    page.select_option("[data-shows=rows]", "news_days")
    page.select_option("[data-shows=portfolio]", "long_only")
    scores, trades = (page.locator(f"[data-{name}]:visible") for name in ("rows", "portfolio"))
    expect(scores).to_have_attribute("data-rows", "news_days")
    expect(scores.locator(".xtitle")).to_have_text("R²")
    expect(trades).to_contain_text("Over holding all")
    expect(trades.locator(".js-plotly-plot")).to_have_count(6)


def test_the_users_text_stays_text(page):
    page.select_option("#stock", TICKER)
    expect(page.locator("#stock-news li").first).to_contain_text(SCRIPT)
    page.evaluate("Plotly.Fx.hover('stock-chart', [{curveNumber: 1, pointNumber: 0}])")
    expect(page.locator("#stock-chart .hovertext")).to_contain_text("</script><script>")
    labels = page.locator("#stocks svg text").all_text_contents()
    assert {TICKER, "<B>Tech</B>"} <= set(labels)
    assert page.locator("img, svg a").count() == 0
    assert page.evaluate("window.ran") is None


def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function(
        "() => document.documentElement.scrollWidth <= innerWidth", timeout=20_000
    )
