"""A company table compiled for searching, and the search for names and ticker symbols."""

import re
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd
from ahocorasick_rs import BytesAhoCorasick, Implementation

from stock_news.text.linking import names
from stock_news.text.linking.page import Ints, Page, is_among

Entry = tuple[str, str, str]  # ticker, name, aliases

_SYMBOL = rb"[A-Z]{1,6}(?:[.-][A-Z]{1,2})?(?![\w&])"
# Each starts with a fixed character, which `re` finds many times faster than a class.
_CASHTAG = re.compile(rb"\$(?<![\w$]\$)(?![a-z]\b)((?i:%s))" % _SYMBOL)
_EXCHANGES = ("NYSE", "NASDAQ", "NasdaqGS", "NasdaqGM", "NasdaqCM", "AMEX", "MKT", "Arca")
_LISTING = re.compile(
    rb":(?:%s) ?(%s)(?= ?[),;\]]|\.? *\0| [a-z])"
    % ("|".join(f"(?<=(?i:{name}):)" for name in _EXCHANGES).encode(), _SYMBOL)
)
# Matched against the reversed text. A one-letter Reuters code needs a bracket: "U.N" is none.
_REUTERS_CODE = re.compile(rb"\.(?:(?<=\W[NO]\.)|(?<=\WQO\.))([a-z]?[A-Z]{2,5}\b|[A-Z](?= ?[(<]))")


class Directory:
    """Every form of every name, in one automaton. `row` is a position in the company table."""

    def __init__(self, entries: tuple[Entry, ...]) -> None:
        self.keys = np.array([names.ticker_key(ticker) for ticker, _, _ in entries], object)
        cores = ["".join(names.core_words(name)).lower() or ticker for ticker, name, _ in entries]
        self.company = pd.factorize(np.array(cores, object))[0]  # shared by share classes
        self.legal = np.array([names.legal_families(name) for _, name, _ in entries], np.int64)
        forms = pd.DataFrame(
            [(row, *form) for row, entry in enumerate(entries) for form in _forms(*entry)],
            columns=["row", *names.Form._fields],
        ).astype({"row": int, "needs": int, "short": bool, "capitals": bool})
        forms = forms.sort_values(["short", "needs"]).drop_duplicates(["pattern", "row"])
        forms["one_word"] = np.array([form.count(b" ") == 1 for form in forms["pattern"]], bool)
        forms["pattern"], patterns = pd.factorize(forms["pattern"], sort=True)
        self.forms = forms.sort_values(["pattern", "row"], ignore_index=True)
        self._first_form = np.searchsorted(self.forms["pattern"], np.arange(len(patterns) + 1))
        self._automaton = BytesAhoCorasick(list(patterns), implementation=Implementation.DFA)

    def find_names(self, page: Page) -> pd.DataFrame:
        """Start, end and form of each whole-word match, overlapping ones included."""
        matches = self._automaton.find_matches_as_indexes(page.folded, overlapping=True)
        found = np.fromiter(chain.from_iterable(matches), np.int64, 3 * len(matches)).reshape(-1, 3)
        pattern, start, end = found[page.letters[found[:, 1] - 1] == 32].T
        match, form = expand(self._first_form[pattern], self._first_form[pattern + 1])
        spans = self.forms.take(form).assign(start=start[match], end=end[match] - 1)
        lower_case = is_among(page.codes[start[match] + 1], b"abcdefghijklmnopqrstuvwxyz")
        amount = is_among(page.codes[start], b"0123456789") & is_among(
            page.codes[start - 1], b"$.,"
        )
        return spans[~(spans["capitals"] & lower_case | amount[match])]  # not "Ups", nor "$3M"


@lru_cache(maxsize=2)
def compile_directory(entries: tuple[Entry, ...]) -> Directory:
    """Compiled once in a process, however many chunks of news it links."""
    return Directory(entries)


def find_symbols(page: Page) -> pd.DataFrame:
    """Start, end and ticker key of "$IBM", "NYSE: IBM" and "IBM.N", known or not."""
    size = len(page.plain)
    found = [(*tag.span(), tag[1], True) for tag in _CASHTAG.finditer(page.plain)]
    for code in _LISTING.finditer(page.plain):
        start = page.folded.rfind(b" ", 0, code.start()) + 1
        found.append((start, code.end(), code[1], False))
    for code in _REUTERS_CODE.finditer(page.backwards):
        end = page.folded.find(b" ", size - code.start())
        found.append((size - code.end(), end, code[1][::-1], False))
    symbols = pd.DataFrame(found, columns=["start", "end", "key", "cashtag"])
    keys = {symbol: names.ticker_key(symbol.decode()) for symbol in symbols["key"].unique()}
    symbols["key"] = symbols["key"].map(keys)
    return symbols.astype({"start": int, "end": int, "key": object, "cashtag": bool})


def expand(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every (i, j) with starts[i] <= j < stops[i], in order."""
    counts = stops - starts
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(counts) + counts)[owner]


def _forms(ticker: str, name: str, aliases: str) -> list[names.Form]:
    alias_forms = chain.from_iterable(map(names.alias_forms, aliases.split("|")))
    forms = chain(names.name_forms(ticker, name), names.ticker_forms(ticker), alias_forms)
    return [form for form in forms if form.pattern.strip()]
