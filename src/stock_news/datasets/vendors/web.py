"""What the vendors share: retries, failures, and HTML as text.

No message here quotes a request, or a library's account of one, since either may hold a key.
"""

import logging
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

import requests

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

WAITS = (2, 4, 8, 16, 32)
"""Seconds between attempts. They add up to more than the minute that rate limits are counted in."""


class VendorError(Exception):
    """One item failed. The others go on."""


class Gone(VendorError):
    """A stored stock has no new prices, as after a delisting."""


class Unavailable(VendorError):
    """The source cannot be used for now, so its other items are not tried."""


def retrying(attempt: Callable[[], Result]) -> Result:
    """Call `attempt` until it stops raising `Unavailable`, or the waits run out."""
    for wait in WAITS:
        try:
            return attempt()
        except Unavailable as reason:
            logger.warning("Trying again in %d s: %s", wait, reason)
            time.sleep(wait)
    return attempt()


class Session(requests.Session):
    """Adds a timeout and retries, and turns every failure into a `VendorError`."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = "Mozilla/5.0 (compatible; stock_news)"

    def request(self, *arguments: Any, **options: Any) -> requests.Response:
        reply = retrying(lambda: self._attempt(*arguments, **options | {"timeout": 60}))
        if reply.status_code in (401, 403):
            raise Unavailable(f"access was refused (HTTP {reply.status_code}); check your keys")
        if reply.status_code >= 300:
            raise VendorError(f"the server answered HTTP {reply.status_code}")
        return reply

    def _attempt(self, *arguments: Any, **options: Any) -> requests.Response:
        try:
            reply = super().request(*arguments, **options)
        except requests.RequestException as error:
            raise Unavailable(f"no answer ({type(error).__name__})") from None
        if reply.status_code == 429 or reply.status_code >= 500:
            raise Unavailable(f"the server is busy or down (HTTP {reply.status_code})")
        return reply


def fetch(url: str, limit_mb: int) -> bytes:
    """The body at `url`, refused once it passes `limit_mb` megabytes after decompression."""
    body, reported = bytearray(), 0
    with Session() as session, session.get(url, stream=True) as reply:
        try:
            for chunk in reply.iter_content(2**20):
                body += chunk
                if len(body) > limit_mb * 2**20:
                    raise VendorError(f"the reply is larger than the limit of {limit_mb} MB")
                if len(body) >= (reported + 25) * 2**20:
                    reported += 25
                    logger.info("%d MB so far", reported)
        except requests.RequestException:
            raise VendorError("the reply was cut short") from None
    return bytes(body)


_NOT_A_TAG = re.compile(r"<(?!!--|/?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>)")  # "a<b", "<IBM.N>"


def words_of(html: str | None) -> str | None:
    """The words of an HTML fragment, or None if it has none."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{_NOT_A_TAG.sub('&lt;', html or '')}</div>", "html.parser")
    for block in page(["p", "br", "div", "li", "td", "h1", "h2", "h3", "h4"]):
        block.insert_after(" ")
    return " ".join(page.get_text().split()) or None
