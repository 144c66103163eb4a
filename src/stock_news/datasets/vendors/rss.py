"""The stories that an RSS or Atom feed holds right now."""

import hashlib
import io
from urllib.parse import quote, urlsplit

import pandas as pd

from stock_news.datasets.vendors.web import VendorError, fetch, words_of

TICKER = "{ticker}"
_LIMIT_MB = 50


def feed_name(feed: str) -> str:
    """A name for files and logs. The rest of the address stays out, as it may hold a key."""
    host = quote(urlsplit(feed).hostname or "", safe="")
    return f"{host}-{hashlib.sha256(feed.encode()).hexdigest()[:8]}"


def read_feed(feed: str, ticker: str | None, now: pd.Timestamp) -> pd.DataFrame:
    """Times stay as the feed wrote them: ingestion alone decides what a missing zone means.

    A feed may rewrite a story under its first time, so its text is only known to exist from `now`.
    """
    import feedparser

    body = fetch(feed.replace(TICKER, quote(ticker or "", safe="")), _LIMIT_MB)
    parsed = feedparser.parse(io.BytesIO(body))
    if not parsed.get("version"):
        raise VendorError("the reply is not an RSS or Atom feed; check download.feeds")
    rows = [
        (
            entry.get("id") or entry.get("link") or entry.get("title"),
            entry.get("published") or entry.get("updated"),
            now.isoformat(),
            words_of(entry.get("title")),
            words_of(entry.get("summary")),
            ticker,
            urlsplit(feed).hostname,
        )
        for entry in parsed.entries
    ]
    columns = ["story_id", "published_at", "available_at", "title", "body", "ticker", "source"]
    return pd.DataFrame(rows, columns=columns, dtype="str")
