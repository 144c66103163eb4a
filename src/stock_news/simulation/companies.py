"""Invented companies, and the days on which each is listed."""

from itertools import combinations, product
from string import ascii_uppercase

import numpy as np
import pandas as pd

from stock_news.errors import UserError

_SYLLABLES = (
    "Alv Brev Brin Calv Corv Cresk Delv Dorv Elth Fenv Galv Grev Halv Helv Ilv Jarv Kelv Korv Lorv "
    "Lumb Marv Morv Nerv Norv Olv Orsk Pelv Quen Ralv Renv Selv Sorv Talv Thov Ulv Vesk Welv Zerv",
    "ad al an ar ax ed el en er et id im in ir ol om on or ul ur",
    "ava ex ia ica ion is ix ona ora os ova ra tis um us yne yx eon ista axa",
)
_ORDINARY_WORDS = ["Lantern", "Orchard", "Anvil", "Meadow", "Kettle"]
_SUFFIXES = ["Inc", "Corp", "Co", "Inc.", "Corporation", "Holdings Inc"]
_TRADES = {
    "Technology": ["Systems", "Software", "Semiconductor"],
    "Health Care": ["Pharmaceuticals", "Medical", "Therapeutics"],
    "Financials": ["Financial", "Bancorp", "Insurance"],
    "Energy": ["Energy", "Petroleum", "Resources"],
    "Consumer": ["Foods", "Brands", "Stores"],
    "Industrials": ["Industries", "Aerospace", "Logistics"],
}


def invent_companies(stocks: int, days: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return ticker, name, sector, the short name of headlines, and first and last listed day.

    Short names are all distinct. Every tenth company, up to five, is named by an ordinary word.
    Of every twenty stocks, from five stocks on, one lists late and one is delisted.
    """
    words = ["".join(parts) for parts in product(*map(str.split, _SYLLABLES))]
    if not 1 <= stocks <= len(words):
        raise UserError(f"Cannot simulate {stocks} stocks. Ask for 1 to {len(words):,}.")
    short = [words[i] for i in rng.choice(len(words), stocks, replace=False)]
    sectors = np.resize(list(_TRADES), stocks)
    names = [
        f"{word} {rng.choice(_TRADES[sector])} {rng.choice(_SUFFIXES)}"
        for word, sector in zip(short, sectors, strict=True)
    ]
    for stock, word in zip(range(7, stocks, 10), _ORDINARY_WORDS, strict=False):
        short[stock], names[stock] = word, f"{word} Corp"

    position = np.arange(stocks) % 20
    listing, delisting = (
        rng.uniform([[0.15], [0.55]], [[0.35], [0.7]], (2, stocks)) * days
    ).astype(int)
    return pd.DataFrame(
        {
            "ticker": _tickers(short),
            "name": names,
            "sector": sectors,
            "short_name": short,
            "first_day": np.where((position == 3) & (stocks >= 5), listing, 0),
            "last_day": np.where(position == 4, delisting, days),
        }
    )


def _tickers(words: list[str]) -> list[str]:
    """Give each word the first free ticker: its initial, then three of its letters or of any."""
    taken: dict[str, None] = {}
    for word in words:
        letters = word[1:].upper() + ascii_uppercase
        candidates = (word[0] + "".join(rest) for rest in combinations(letters, 3))
        taken[next(ticker for ticker in candidates if ticker not in taken)] = None
    return list(taken)
