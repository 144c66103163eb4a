"""The one table of column names: what vendors call each of our columns."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

IGNORE = "ignore"
NESTED = " > "  # joins the keys of a nested JSON field into one header

_TICKER = "ticker symbol tickers symbols tic code tscode stockcode stocksymbol tickersymbol stock"
_TICKER += " ric instrument security permno"
_DATE = "date datetime timestamp tradedate tradingdate tradingday datadate dlycaldt dateutc datum"
_DATE += " fecha observationdate exchangedate pricedate day dt"
_BAR = {
    "ticker": f"{_TICKER} secid name",
    "open": "open openprice openingprice priceopen pxopen openprc dlyopen prcod eröffnung erster o",
    "high": "high highprice pricehigh pxhigh askhi dlyhigh prchd hoch h",
    "low": "low lowprice pricelow pxlow bidlo dlylow prcld tief l",
    "close": "close closelast closeprice closingprice priceclose pxlast prc dlyprc dlyclose prccd"
    " last lastprice price schluss schlusskurs zuletzt c",
    "volume": "volume vol pxvolume dlyvol cshtrd totalvolume totaltradedquantity sharestraded"
    " volumen v",
    "time": "time uhrzeit",
}
_PRICES = _BAR | {
    "date": f"{_DATE} t",
    "adj_close": "adjclose adjustedclose closeadj closeadjusted adjustedclosingprice adjprice",
    "adj_open": "adjopen adjustedopen",
    "adj_high": "adjhigh adjustedhigh",
    "adj_low": "adjlow adjustedlow",
    "adj_volume": "adjvolume adjustedvolume",
    "split": "split splits splitratio splitcoefficient splitfactor stocksplits",
    "total_return": "ret dlyret",
    "divisor": "cfacpr ajexdi dlycumfacpr",
}

# For each table and column, the headers that mean it, as `fold` spells them, the best first.
HEADERS: dict[str, dict[str, str]] = {
    "prices": _PRICES,
    "market": _PRICES,
    "bars": _BAR | {"timestamp": f"timestamp datetime {_DATE} t"},
    "news": {
        "published_at": "publishedat publishedutc timepublished published publisheddate pubdate"
        " publishdate publishtime publishedtime publishedon datepublished publicationdate"
        " providerpublishtime webpublicationdate firstcreated createdat createdutc created"
        f" releasedate seendate datetime timestamp timestamputc {_DATE} updated",
        "time": "time uhrzeit",
        "title": "title headline headlines headlinemain articletitle newstitle webtitle"
        " heading titel",
        "body": "body content encoded fulltext articlebody article text story selftext tweet news"
        " message",
        "summary": "summary description abstract teaser snippet",
        "ticker": f"{_TICKER} stocks related relatedtickers tickersentiment",
        "source": "source publisher provider sourcename site domain feed",
        "available_at": "availableat",
    },
    "companies": {
        "ticker": _TICKER,
        "name": "name companyname company comnam conm longname securityname security shortname"
        " title",
        "sector": "sector gicssector industry",
        "aliases": "aliases alias",
        "valid_from": "validfrom namedt",
        "valid_to": "validto nameendt nameenddt",
    },
    "earnings": {
        "ticker": _TICKER,
        "date": f"earningsdate reportdate reporteddate announcementdate rdq anndats {_DATE}",
    },
    "universe": {
        "ticker": _TICKER,
        "start": "start startdate from validfrom dateadded added mbrstartdt",
        "end": "end enddate ending to thru validto dateremoved removed mbrenddt",
    },
    "signals": {"available_at": "availableat", "ticker": "ticker symbol"},
}

# A file needs one column of each group.
REQUIRED: dict[str, list[tuple[str, ...]]] = {
    "prices": [("date", "time"), ("close", "adj_close")],
    "market": [("date", "time"), ("close", "adj_close")],
    "bars": [("timestamp", "time"), ("close",)],
    "news": [("published_at", "time"), ("title", "body", "summary")],
    "companies": [("ticker",), ("name",)],
    "earnings": [("date",)],
    "universe": [("ticker",), ("start",)],
    "signals": [("available_at",)],
}


@lru_cache(maxsize=65536)
def fold(name: str) -> str:
    """A name without case, spaces or punctuation, so that `Adj. Close` is `adj_close`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


class Vocabulary:
    """Finds a table's columns among a file's headers. The user's own names come first."""

    def __init__(self, table: str, own: Mapping[str, str]) -> None:
        self.table = table
        self._known: dict[str, list[tuple[str, int]]] = {}
        for column, headers in HEADERS[table].items():
            for rank, header in enumerate(headers.split()):
                self._known.setdefault(header, []).append((column, rank))
        for header, column in own.items():
            if column == IGNORE or column in HEADERS[table]:
                self._known[fold(header)] = [(column, -1)]
        self._meanings = lru_cache(maxsize=None)(self._look_up)

    def meaning(self, header: str) -> str | None:
        """The column that one header stands for, if any."""
        return next((column for column, _ in self._meanings(header)), None)

    def missing(self, found: Collection[str | None]) -> list[str]:
        """The required columns that are not among `found`."""
        return [group[0] for group in REQUIRED[self.table] if all(c not in found for c in group)]

    def match(self, headers: Sequence[str]) -> dict[str, list[int]]:
        """For each column found, the positions of its best header: several if that is repeated."""
        offers = [
            (rank, position, column)
            for position, header in enumerate(headers)
            for column, rank in self._meanings(header)
            if column != IGNORE
        ]
        found: dict[str, list[int]] = {}
        best: dict[str, int] = {}
        taken: set[int] = set()
        for rank, position, column in sorted(offers):
            if position not in taken and best.setdefault(column, rank) == rank:
                found.setdefault(column, []).append(position)
                taken.add(position)
        return found

    def _look_up(self, header: str) -> list[tuple[str, int]]:
        """Try the header whole, then without `1. ` or `(USD)`, then as a nested JSON field."""
        if len(header) > 200:
            return []
        header = unicodedata.normalize("NFKC", header).strip()
        if header == "T" and self.table != "news":  # beside `t`, the time
            return [("ticker", 50)]
        bare = re.sub(r"^\d+\w?\. |\s*[(\[].*[)\]]$", "", header)
        parent, _, child = header.rpartition(NESTED)
        owner = parent.rpartition(NESTED)[2] if child in ("name", "displayName") else ""
        spellings = [header, bare, child, owner]
        for step, spelling in enumerate(spellings):
            if meanings := self._known.get(fold(spelling)):
                depth = 10 * header.count(NESTED) * (step == 2) + step
                return [(column, rank + 100 * depth * (rank >= 0)) for column, rank in meanings]
        return []
