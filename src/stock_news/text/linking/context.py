"""What the words on either side of a name say about it.

A few thousand neighbouring words account for millions of matches, so each is judged once.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from stock_news.text.linking import lexicon
from stock_news.text.linking import wordlists as words
from stock_news.text.linking.names import Evidence, legal_families
from stock_news.text.linking.page import Ints, Page


class Joins(IntEnum):
    """Whether the next word may continue the name."""

    NO = 0
    PRODUCT = 1  # "Google Maps", but also "Berkshire Blanket"
    NAME = 2  # "Eaton Vance", "Apollo Global"
    PLAIN = 3  # "Target price"
    COMMENTATOR = 4  # "Citigroup analyst"


class Precedes(IntEnum):
    """What stands before the name."""

    NOTHING = 0  # the start of a clause
    LINK = 1  # a verb, a preposition or any word in lower case
    ARTICLE = 2
    WORD = 3  # an ordinary word with a capital
    NAME = 4  # "Harrison", "Mr.", "Standard &"
    COMMENTATOR = 5  # "analyst at"


class After(NamedTuple):
    """The judgement of what follows a name."""

    tail: int  # characters of legal form and exchange code, which belong to the mention
    legal: int  # as `legal_families`
    evidence: int
    joins: int


_AFTER_PROPER_NOUNS = words.AUXILIARIES | words.BUSINESS_NOUNS | words.MONTHS
_PARTS_OF_NAMES = words.DESCRIPTORS | words.INSTITUTIONS
_LEGAL = "|".join(
    spelling
    for word in sorted(words.LEGAL, key=lambda word: (-len(word), word))
    for spelling in dict.fromkeys([word.title(), word.upper()])
)
_TAIL = (
    r"(?:\.com\b|!(?= Inc))?"
    r"(?:,? (?:& |and (?=Co))?(?=[A-Zp])"
    rf"(?:{_LEGAL}|plc|KGaA|GmbH|SpA|L\.P|N\.V|S\.A|p\.l\.c)(?![\w-])\.?){{0,4}}"
    r"(?:(?:'s)? ?[(<\[] ?(?:[A-Z][\w ]{1,14}: ?|\$)?[A-Z]{1,6}[a-z]?(?:[.-][A-Z]{1,2})? ?[)>\]]"
    r"| [A-Z]{1,5}[a-z]?\.(?:N|OQ?)\b)?"
)
_NEXT = r"(?:'[sS]?(?!\w))?(?:,| [aA]nd\b)? {0,2}(?:(?:of|OF|Of|to|To|TO) )?[\w&-]{0,24}"
_AFTER = re.compile((_TAIL + _NEXT).encode())
_AFTER_PARTS = re.compile(rf"({_TAIL})('[sS]?(?!\w))?(,| [aA]nd\b)?( *)(.*)")
# Matched against the reversed text.
_BEFORE = re.compile(rb" (?:(?:ta|htiw|morf) s?t[a-z]{5,9}|,|\.?[\w&']{1,24})|'\w|")


def after(page: Page, ends: Ints) -> Ints:
    """A row of `After` for each match."""
    return _judge(_AFTER, page.plain, ends, _judge_after).reshape(-1, len(After._fields))


def before(page: Page, starts: Ints) -> Ints:
    """For each match, a `Precedes` and the length of the word judged, with its space."""
    return _judge(_BEFORE, page.backwards, len(page.plain) - starts, _judge_before).reshape(-1, 2)


def _judge(
    pattern: re.Pattern[bytes], text: bytes, at: Ints, judge: Callable[[bytes], tuple[int, ...]]
) -> Ints:
    found = map(itemgetter(0), map(pattern.match, repeat(text), at.tolist()))  # type: ignore[arg-type]
    contexts = pa.array(list(found), pa.binary()).dictionary_encode()
    judgements = np.array(list(map(judge, contexts.dictionary.to_pylist())), np.int64)
    return judgements[contexts.indices.to_numpy()]


@lru_cache(maxsize=2**18)
def _judge_after(context: bytes) -> After:
    parts = _AFTER_PARTS.match(context.decode("latin-1"))
    assert parts
    tail, possessive, conjunction, space, word = parts.groups()
    evidence, joins = Evidence.ALONE, Joins.NO
    if space and not conjunction:
        evidence, joins = _judge_next(word)
    elif space and word[:1].isupper() and not lexicon.is_ordinary(word):
        evidence = Evidence.ALONE if word.lower() in words.PLACES else Evidence.PROPER
    if possessive:
        evidence, joins = max(evidence, Evidence.PROPER), Joins.NO
    if tail and joins != Joins.COMMENTATOR:
        joins = Joins.NO
    legal = legal_families(re.split(r"[(<\[]", tail)[0]) if tail else 0
    return After(len(tail), legal, evidence, joins)


@lru_cache(maxsize=2**17)
def _judge_next(word: str) -> tuple[Evidence, Joins]:
    lower = word.lower()
    if lower.startswith("to "):
        business = lower[3:] in words.BUSINESS_VERBS
        acts = word[3:4].isalpha() and lexicon.is_verb(lower[3:] + "s")
        return Evidence.BUSINESS if business else Evidence(1 + acts), Joins.NO
    if lower.startswith("of "):
        return Evidence.ALONE, Joins.NAME if word[3:4].isupper() else Joins.NO
    if lower in words.COMMENTATORS:
        return Evidence.ALONE, Joins.COMMENTATOR
    if lower in words.PLAIN_SEQUELS:
        return Evidence.ALONE, Joins.PLAIN
    if lower in words.FINANCE_NOUNS:
        return Evidence.FINANCE, Joins.NO
    capital = word[:1].isupper()
    if word == "&" or (capital and lower in _PARTS_OF_NAMES):
        return Evidence.ALONE, Joins.NAME
    stems = {lower.removesuffix(end) for end in ("s", "es", "d", "ed")} - {lower}
    if stems & words.BUSINESS_VERBS:
        return Evidence.BUSINESS, Joins.NO
    branded = re.match("[a-z][A-Z]", word)  # iPhone
    if branded or lower in _AFTER_PROPER_NOUNS or lexicon.is_verb(lower):
        return Evidence.PROPER, Joins.NO
    if not capital or lower in words.FUNCTION_WORDS:
        return Evidence.ALONE, Joins.NO
    proper = not lexicon.is_ordinary(lower) and lower not in words.PLACES
    person = proper and lexicon.surname_rank(lower) < lexicon.NO_RANK
    return Evidence.ALONE, Joins.NAME if person else Joins.PRODUCT


@lru_cache(maxsize=2**17)
def _judge_before(context: bytes) -> tuple[int, int]:
    return _precedes(context[::-1].decode("latin-1")), len(context)


def _precedes(text: str) -> Precedes:
    if text.endswith("'"):
        return Precedes.NAME  # O'Dell
    word = text.strip()
    lower = word.lower()
    if word.endswith("."):
        titled = lower[:-1] in words.HONORIFICS
        return Precedes.NAME if titled else Precedes.NOTHING
    if word == ",":
        return Precedes.LINK
    if not word or word[0].isdigit() or lower in words.LEGAL:
        return Precedes.NOTHING
    if lower.split()[0] in words.COMMENTATORS and " " in word:
        return Precedes.COMMENTATOR
    if lower in words.ARTICLES:
        return Precedes.ARTICLE
    if word == "&" or (word[0].isupper() and lower in words.HONORIFICS):
        return Precedes.NAME
    if word[0].islower() or lower in words.FUNCTION_WORDS or lower.endswith(("'s", "'")):
        return Precedes.LINK
    if lexicon.given_name_rank(lower) < 500 or not lexicon.is_ordinary(lower):
        return Precedes.NAME
    verb = lower in words.BUSINESS_VERBS or lower.endswith("ing") or lexicon.is_verb(lower)
    return Precedes.LINK if verb else Precedes.WORD
