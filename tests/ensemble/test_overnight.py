"""What the night's headlines say about the whole market."""

import numpy as np
import pandas as pd
import pytest

from stock_news.clock import Clock
from stock_news.models.ensemble.overnight import read_overnight_market
from stock_news.prices.panel import build_panel
from stock_news.text.market_reports import market_direction


@pytest.mark.parametrize(
    ("title", "direction"),
    [
        ("Futures rise as oil falls", 1),
        ("Weak euro zone data sends European shares lower", -1),
        ("STOCK INDEX FUTURES TUMBLE", -2),
        ("Wall St set for losses", -1),
        ("Futures flat before a long day of speeches, with gold up", None),
        ("Futures trim early gains", 1),
        ("Futures cut losses", -1),
        ("Futures erase gains", None),
        ("VIX futures surge", None),
        ("Acme beats Wall Street estimates, shares jump", None),
        ("Crude futures jump", None),
        ("Acme profit tops Wall Street view", None),
        ("Acme shares rise", None),
    ],
)
def test_the_direction_of_the_market(title, direction):
    found = market_direction(pd.Series([title], dtype="str"))["direction"]
    assert found.tolist() == ([direction] if direction else [])


def test_only_reports_between_the_close_and_the_cutoff_count():
    dates = pd.to_datetime(["2021-03-08", "2021-03-09", "2021-03-10"]).as_unit("us")
    prices = pd.DataFrame({"date": dates, "ticker": "A", "close": 1.0, "adj_close": 1.0})
    stories = [
        ("2021-03-08 15:59", "Stocks soar"),  # the close has answered it
        ("2021-03-09 06:00", "Futures fall"),
        ("2021-03-09 06:00", "Futures fall"),  # the same story under a second tag
        ("2021-03-09 09:00", "Futures soar"),  # at the cutoff, and old by the next
        ("2021-03-11 03:00", "Asian shares gain"),
    ]
    news = pd.DataFrame(stories, columns=["published_at", "title"], dtype="str")
    times = pd.to_datetime(news["published_at"]).dt.tz_localize("America/New_York")
    news["published_at"] = times.dt.tz_convert("UTC")
    moves = read_overnight_market(news, build_panel(prices, Clock()))["move"]
    futures, abroad = np.exp(-3 / 3), 0.5 * np.exp(-6 / 3)
    expected = [0, -futures / np.sqrt(futures + 0.2), 0, abroad / np.sqrt(abroad + 0.2)]
    assert moves.tolist() == pytest.approx(expected)
