"""Links the news month by month, and stops a run whose news and companies do not meet."""

import logging

import pandas as pd

from stock_news.errors import UserError
from stock_news.parallel import CachedMap, month_slices
from stock_news.prices.panel import Panel
from stock_news.text.linking import link

logger = logging.getLogger(__name__)

# A general feed names a few stocks in a tiny share of its stories, so both limits must be missed.
FEWEST_LINKED, SMALLEST_SHARE = 20, 0.002
FEWEST_TO_JUDGE = 200  # stories; a smaller feed may name no company by chance


def link_news(
    news: pd.DataFrame, companies: pd.DataFrame, panel: Panel, cached_map: CachedMap
) -> pd.DataFrame:
    """The mentions of `news`, which is in order of time, each with the first day that may use it.

    Months are cached apart, so one more day of news relinks only the last.
    """
    stories = news[["published_at", "title", "body", "ticker"]]
    months = month_slices(stories["published_at"])
    chunks = [stories.iloc[rows] for rows in months]
    parts = cached_map(link, chunks, companies, label="Linking months of news")
    for part, rows in zip(parts, months, strict=True):
        part["story"] += rows.start
    mentions = pd.concat(parts, ignore_index=True)
    mentions.insert(1, "date", panel.clock.first_usable_day(mentions["published_at"]))
    return mentions


def require_links(
    mentions: pd.DataFrame, news: pd.DataFrame, companies: pd.DataFrame
) -> pd.DataFrame:
    """The mentions unchanged, unless almost no story links to a company."""
    linked, stories = mentions["story"].nunique(), len(news)
    logger.info("Linked %d of %d stories, in %d mentions.", linked, stories, len(mentions))
    untagged = int(news["ticker"].isna().sum())
    if untagged and companies[["name", "aliases"]].isna().all(axis=None):
        problem = (
            f"{untagged:,} of {stories:,} stories carry no ticker, and no company has a name to "
            "look for. Add a `companies` table with ticker and name to the input folder, give the "
            "news a ticker column, or set input.news_ticker."
        )
        if not linked:
            raise UserError(problem)
        logger.warning(problem)
    if stories >= FEWEST_TO_JUDGE and linked < min(FEWEST_LINKED, SMALLEST_SHARE * stories):
        raise UserError(
            f"Only {linked} of {stories:,} stories name a company. {_likely_cause(news, companies)}"
        )
    return mentions


def _likely_cause(news: pd.DataFrame, companies: pd.DataFrame) -> str:
    days = news["published_at"].dt.tz_localize(None).dt.normalize()
    if ((companies["valid_from"] > days.max()) | (companies["valid_to"] < days.min())).all():
        return (
            "No row of `companies` is valid on the dates of the news: check valid_from, valid_to."
        )
    if news["title"].str.islower().mean() > 0.5:
        return "The text is in lower case, and names are known by their capitals: use the original."
    return (
        "Check that the news is in English and about these stocks, and that `companies` gives the "
        "names that it uses, in `name` or `aliases`. For market-wide news, set input.news_ticker."
    )
