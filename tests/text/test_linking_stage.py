from types import SimpleNamespace

import pandas as pd
import pytest

from stock_news.clock import Clock
from stock_news.datasets import text_cache
from stock_news.errors import UserError
from stock_news.pipelines.linking.nodes import link_news, require_links
from stock_news.text.linking import link
from tests.text.test_linking import COMPANIES, company_table, news_table


@pytest.fixture
def run(tmp_path):
    panel = SimpleNamespace(clock=Clock())
    cached_map = text_cache.TextCacheDataset(str(tmp_path)).load()
    return lambda news: link_news(news, COMPANIES, panel, cached_map)


def test_months_give_the_same_links_as_one_call_with_their_first_usable_day(run):
    # The cutoff is 14:00 UTC in winter; 31 January 2020 was a Friday.
    times = ["2020-01-02 01:00", "2020-01-31 14:00", "2020-02-04 13:59", "2020-03-02 01:00"]
    news = news_table(["IBM gains", "Nike gains", "Ford gains", "Rain"], at=times)
    found = run(news)
    pd.testing.assert_frame_equal(found.drop(columns="date"), link(news, COMPANIES))
    assert found["date"].astype(str).tolist() == ["2020-01-02", "2020-02-03", "2020-02-04"]
    pd.testing.assert_frame_equal(run(news), found)


def test_one_more_day_relinks_only_its_month(run, tmp_path):
    times = ["2020-01-06", "2020-02-03", "2020-03-02", "2020-03-03"]
    news = news_table(["IBM gains", "Nike gains", "Ford gains", "Gap gains"], at=times)
    run(news[:3])
    assert len(list(tmp_path.glob("*.parquet"))) == 3
    assert run(news)["ticker"].tolist() == ["IBM", "NKE", "F", "GPS"]
    assert len(list(tmp_path.glob("*.parquet"))) == 4


def test_no_news_is_no_error(run):
    news = news_table([])
    assert require_links(run(news), news, company_table([])).empty


@pytest.mark.parametrize(
    ("title", "companies", "cause"),
    [
        ("IBM gains", company_table([]), "no company has a name"),
        ("IBM gains", company_table([("IBM", "IBM", None, "2030-01-01", None)]), "valid_from"),
        ("ibm gains", COMPANIES, "lower case"),
        ("Rain again", COMPANIES, "about these stocks"),
    ],
)
def test_a_feed_that_does_not_link_stops_with_the_cause(title, companies, cause):
    news = news_table([title] * 300)
    with pytest.raises(UserError, match=cause):
        require_links(link(news, companies), news, companies)


@pytest.mark.parametrize(("linked", "others"), [(0, 50), (2, 500), (20, 20_000)])
def test_small_and_general_feeds_pass(linked, others):
    news = news_table(["IBM gains"] * linked + ["Rain again"] * others)
    assert len(require_links(link(news, COMPANIES), news, COMPANIES)) == linked
