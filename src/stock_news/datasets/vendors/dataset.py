"""The input folder as the output of `download`: saving an `Order` fills it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
from kedro.io import AbstractDataset, DatasetError

from stock_news.datasets.vendors import rss
from stock_news.datasets.vendors.alpaca import Alpaca
from stock_news.datasets.vendors.folder import File, Folder, NotOurs, open_folder
from stock_news.datasets.vendors.stocknet import download_stocknet
from stock_news.datasets.vendors.updates import add_new, update_prices, update_span
from stock_news.datasets.vendors.web import Gone, Unavailable, VendorError
from stock_news.datasets.vendors.yahoo import Yahoo
from stock_news.errors import UserError
from stock_news.parameters.download import Order

logger = logging.getLogger(__name__)

Steps = dict[str, Callable[[], None]]

_MARKET = "the market, "


class DownloadDataset(AbstractDataset[Order, None]):
    def __init__(
        self, path: str, credentials: dict[str, Any], metadata: dict[str, Any] | None = None
    ) -> None:
        self._path = path
        self._keys = credentials
        self.metadata = metadata

    def load(self) -> None:
        raise DatasetError("Downloads are read by the ingestion stage, as any input folder is.")

    def save(self, data: Order) -> None:
        fill_folder(self._path, data, self._keys)

    def _describe(self) -> dict[str, Any]:
        return {"path": self._path}


def fill_folder(input_dir: str, order: Order, keys: dict[str, Any]) -> None:
    """Each file is saved as soon as it is fetched, so a failure costs only the item at hand."""
    with open_folder(input_dir) as folder:
        sources = list(_sources(order, folder, keys))
        failures = [failure for source in sources for failure in _work_through(*source)]
    if failures:
        more = f"; and {len(failures) - 5} more in the log" if len(failures) > 5 else ""
        raise UserError(
            f"Not downloaded: {'; '.join(failures[:5])}{more}. All else is stored in "
            f"{input_dir}. Run the same command again to fetch what is missing."
        )
    logger.info("%s is up to date. Run a pipeline with it as input_dir.", input_dir)


def _work_through(source: str, steps: Steps) -> Iterator[str]:
    """Take each step, and yield the failures."""
    stocks = {item for item in steps if not item.startswith(_MARKET)}
    for number, (item, step) in enumerate(steps.items(), 1):
        logger.info("%s: %s (%d of %d)", source, item, number, len(steps))
        try:
            step()
        except Unavailable as reason:
            yield f"{source} from {item} on, as {reason}"
            return
        except Gone as reason:
            logger.warning("%s: %s: %s", source, item, reason)
            stocks.discard(item)
            if not stocks and not item.startswith(_MARKET):
                yield f"{source}, which has no prices for any stock"
        except VendorError as reason:
            logger.warning("%s: %s: %s", source, item, reason)
            yield f"{item} from {source} ({reason})"


def _sources(order: Order, folder: Folder, keys: dict[str, Any]) -> Iterator[tuple[str, Steps]]:
    settings = order.settings
    if "stocknet" in settings.sources:
        yield "stocknet", {"archive": partial(download_stocknet, folder, settings.stocknet_url)}
        return
    tickers = list(dict.fromkeys([*settings.tickers, *folder.tickers()]))
    feeds = settings.feeds if "rss" in settings.sources else []
    if not tickers and (settings.sources != ["rss"] or any(rss.TICKER in feed for feed in feeds)):
        raise UserError(
            "download.tickers is empty. Name some stocks, as in 'download.tickers=AAPL MSFT', or "
            "set download.sources=stocknet for a ready-made set of prices and tweets."
        )
    start = pd.Timestamp(settings.start)

    def price_steps(update: Callable[[File, str], None]) -> Steps:
        files = {ticker: (folder.file("prices", "daily", ticker), ticker) for ticker in tickers}
        if settings.market:
            files[_MARKET + settings.market] = (folder.file("market"), settings.market)
        return {item: partial(update, *arguments) for item, arguments in files.items()}

    def from_yahoo(file: File, ticker: str) -> None:
        yahoo = Yahoo()
        update_prices(file, ticker, partial(yahoo.prices, ticker), start, order.last_day)
        if file.table == "prices":
            _add_names(folder.file("companies"), yahoo.names)

    def from_alpaca(file: File, ticker: str) -> None:
        update_prices(file, ticker, partial(alpaca.prices, ticker), start, order.last_day)

    def span(table: str, fetch: Callable[..., pd.DataFrame], key: str, end: pd.Timestamp) -> Steps:
        return {
            ticker: partial(
                update_span,
                folder.file(table, "alpaca", ticker),
                partial(fetch, ticker),
                key,
                start.tz_localize("UTC"),
                end,
            )
            for ticker in tickers
        }

    if any(source.startswith("alpaca") for source in settings.sources):
        alpaca = Alpaca(keys, settings.alpaca_url, order.settled)
    if "yahoo" in settings.sources:
        yield "yahoo", price_steps(from_yahoo)
    if "alpaca_prices" in settings.sources:
        yield "alpaca_prices", price_steps(from_alpaca)
    for feed in feeds:
        each: list[str | None] = [*tickers] if rss.TICKER in feed else [None]
        steps: Steps = {
            t or "the feed": partial(_add_stories, folder, feed, t, order.now) for t in each
        }
        yield rss.feed_name(feed), steps
    if "alpaca_news" in settings.sources:
        yield "alpaca_news", span("news", alpaca.news, "story_id", order.now)
    if "alpaca_bars" in settings.sources:
        yield "alpaca_bars", span("bars", alpaca.bars, "timestamp", order.settled)


def _add_names(file: File, names: dict[str, str]) -> None:
    """Note the name of a new stock, unless the user keeps a companies table of their own."""
    with suppress(NotOurs):
        stored, _ = file.read()
        rows = add_new(stored, pd.DataFrame(names.items(), columns=["ticker", "name"]), "ticker")
        if len(rows) > (0 if stored is None else len(stored)):
            file.write(rows)


def _add_stories(folder: Folder, feed: str, ticker: str | None, now: pd.Timestamp) -> None:
    file = folder.file("news", rss.feed_name(feed), ticker or "all")
    stored, _ = file.read()
    stories = rss.read_feed(feed, ticker, now)
    if not stories.empty:
        file.write(add_new(stored, stories, "story_id"))
