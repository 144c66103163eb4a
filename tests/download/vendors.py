"""Stand-ins for the vendors, on one loopback server, answering in each vendor's own format."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pandas as pd

KEYS = {"key_id": "the-key-id", "secret_key": "the-secret"}
NEW_YORK = "America/New_York"


def history(closes, first="2024-03-04", adjustment=1.0, volume=1000):
    """Daily rows on consecutive weekdays."""
    close = pd.Series(closes, pd.bdate_range(first, periods=len(closes)), float)
    return pd.DataFrame({"close": close, "adj_close": close * adjustment, "volume": volume})


class Vendors(ThreadingHTTPServer):
    """Tests set `prices`, `stories`, `bars` and `files`, and queue HTTP statuses in `faults`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.prices, self.files, self.stories, self.bars = {}, {}, [], []
        self.faults, self.asked = [], []
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def answer(self, path, query, headers):
        if path == "/v1/test/getcrumb":
            return 200, b"crumb"
        if path in ("/", "/consent") or query.get("range"):  # yfinance's own look-ups
            return self.chart(path.split("/")[-1], {"period1": 0})
        self.asked.append((path, query))
        if self.faults and (status := self.faults.pop(0)) != 200:
            return status, b"Trouble"
        if path.startswith("/v8/finance/chart/"):
            return self.chart(path.split("/")[-1], query)
        if path in ("/v1beta1/news", "/v2/stocks/bars"):
            if [headers["APCA-API-KEY-ID"], headers["APCA-API-SECRET-KEY"]] != [*KEYS.values()]:
                return 403, {"message": "forbidden."}
            return 200, self.alpaca(path, query)
        body = self.files.get(path + query.get("s", ""))
        return (404, b"") if body is None else (200, body)

    def chart(self, ticker, query):
        if ticker not in self.prices:
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return 404, {"chart": {"result": None, "error": error}}
        rows = self.prices[ticker]
        opens = (rows.index + pd.Timedelta("9:30:00")).tz_localize(NEW_YORK).as_unit("s").asi8
        wanted = opens >= int(query["period1"])
        rows = rows[wanted]
        quote = dict.fromkeys(["open", "high", "low", "close"], rows["close"].tolist())
        result = {
            "meta": {
                "currency": "USD",
                "instrumentType": "EQUITY",
                "exchangeTimezoneName": NEW_YORK,
                "longName": f"{ticker} Works Inc.",
                "validRanges": ["1d", "max"],
            },
            "timestamp": opens[wanted].tolist(),
            "indicators": {
                "quote": [quote | {"volume": rows["volume"].tolist()} if len(rows) else {}],
                "adjclose": [{"adjclose": rows["adj_close"].tolist()}],
            },
        }
        return 200, {"chart": {"result": [result], "error": None}}

    def alpaca(self, path, query):
        symbol = query["symbols"]
        if path.endswith("news"):
            items, stamp = [s for s in self.stories if symbol in s["symbols"]], "updated_at"
        elif query["timeframe"] == "5Min":
            items, stamp = [_bar(time, 10.0) for time in self.bars], "t"
        else:
            closes = self.prices[symbol]["adj_close" if query["adjustment"] == "all" else "close"]
            closes = closes.tz_localize(NEW_YORK).tz_convert("UTC")
            items, stamp = [_bar(day.isoformat(), close) for day, close in closes.items()], "t"
        start, end = pd.Timestamp(query["start"]), pd.Timestamp(query["end"])
        items = [item for item in items if start <= pd.Timestamp(item[stamp]) <= end]
        at = int(query.get("page_token", 0))
        page, token = items[at : at + 2], str(at + 2) if at + 2 < len(items) else None
        content = {"news": page} if stamp != "t" else {"bars": {symbol: page} if page else {}}
        return content | {"next_page_token": token}


def _bar(time, price):
    return {"t": time, "o": price, "h": price, "l": price, "c": price, "v": 100, "n": 3}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        status, body = self.server.answer(unquote(url.path), query, self.headers)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
