"""From one row of a company table to the ways in which writers name that company."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from stock_news.text.linking import lexicon
from stock_news.text.linking.page import decode_entities, fold, to_plain
from stock_news.text.linking.wordlists import (
    ABBREVIATIONS,
    DESCRIPTORS,
    FUNCTION_WORDS,
    INSTITUTIONS,
    LEGAL,
    LEGAL_FAMILIES,
    MARKET_VOICES,
    NEWS_WORDS,
    PLACES,
    SPELLINGS,
    STOPPED,
)


class Evidence(IntEnum):
    """How strongly the words around a name say that a company is meant."""

    NONE = 0  # "Harrison Ford"
    ALONE = 1  # not part of a longer name
    PROPER = 2  # used as a proper noun: "Apple faces", "sales at Target"
    BUSINESS = 3  # "Harris acquires"
    CONFIRMED = 4  # the story is tagged with the company, or names it beyond doubt elsewhere
    FINANCE = 5  # "Moody's profit"
    LEGAL_FORM = 6  # "News Corp", "Target (TGT)"


class Form(NamedTuple):
    """One way to write a company's name."""

    pattern: bytes  # folded
    needs: Evidence
    short: bool  # yields to another company whose whole name it is
    capitals: bool  # counts only in capitals: UPS, not Ups


FAMILIAR, RARE, UNCOMMON, EVERYDAY = 0.08, 1.5, 3.0, 100.0  # uses per million words
MOST_VARIANTS = 24

_GENERIC = DESCRIPTORS | PLACES | LEGAL | NEWS_WORDS
_NEVER_ALONE = PLACES | INSTITUTIONS | ABBREVIATIONS
_NEVER_LAST = FUNCTION_WORDS | {"&", "de", "du", "la", "city"}
_SPELLINGS = {word.lower(): group for group in SPELLINGS for word in group}
_SHARE_CLASS = re.compile(
    r"[ ,-]+(?:(?:class|cl|series) [a-z]\b|common (?:stock|shares)|ordinary shares|(?:sponsored )?"
    r"ad[rs]s?$|american deposit[ao]ry).*|(?<=\w{3})\.?[ -][A-C]$| ?/\w{2,3}/$",
    re.IGNORECASE,
)


def legal_families(text: str) -> int:
    """A bit for each family of legal forms that the text contains."""
    words = set(re.findall(r"\w+", text.lower().replace(".", "")))
    return sum(1 << bit for bit, family in enumerate(LEGAL_FAMILIES) if words & family)


@lru_cache(maxsize=2**16)
def ticker_key(ticker: str) -> str:
    """The same for BRK-B, BRK.B and BRKb."""
    return re.sub(r"[-./ ]", "", ticker).upper()


def core_words(name: str) -> list[str]:
    """The name in reading order, without legal form or share class: Eli, Lilly."""
    name = to_plain(decode_entities(name)).decode("latin-1")
    inverted = re.match(r"([^(]+?) ?\(([^)]+)\)(.*)", name)
    if inverted and _is_forename(inverted[2]) and not legal_families(inverted[1]):
        name = f"{inverted[2]} {inverted[1]}{inverted[3]}"
    name = _SHARE_CLASS.sub("", re.sub(r"\([^)]*\)", " ", name).strip())
    name = re.sub(r"\b(\w)\. ?(?=\w\b)", r"\1", name)  # J. C. Penney, p.l.c.
    name = re.sub(r"\.com\b", "", name, flags=re.IGNORECASE)
    words = re.findall(r"[\w&'\x80-\xff]+", name.replace("United States", "US"))
    words = [_SPELLINGS.get(word.lower(), [word])[0] for word in words]
    if len(words) > 1 and words[0].lower() == "the":
        del words[0]
    while len(words) > 1 and words[-1].lower() in LEGAL | {"&", "the"}:
        del words[-1]
    if len(words) == 2 and re.fullmatch(r"\w&\w", words[1]):
        words.reverse()
    return words


def name_forms(ticker: str, name: str) -> Iterator[Form]:
    """The whole name, its shortenings, and the initials that agree with the ticker."""
    words = core_words(name)
    if not words:
        return
    shouted = name.isupper()
    yield from _spelled(words, short=False, shouted=shouted)
    if ".com" in name.lower():
        yield Form(_pattern(" ".join(words) + ".com"), Evidence.NONE, False, False)
    if "!" in name and len(words) > 1:
        yield Form(_pattern(f"{words[0]}! {' '.join(words[1:])}"), Evidence.NONE, False, False)
    for part, short in _shortenings(words, hyphenated="-" in name):
        yield from _spelled(part, short, shouted)
    yield from _initials(ticker_key(ticker), words, name)


def _shortenings(words: list[str], hyphenated: bool) -> Iterator[tuple[list[str], bool]]:
    """Parts of a name that may stand for it, and whether each drops more than "International"."""
    lower = [word.lower() for word in words]
    given, *family = (word for i, word in enumerate(words) if i == 0 or len(word) > 1)
    personal = bool(family) and _is_forename(given) and _is_surname(family[0])  # Eli Lilly
    for length in range(1 + (personal and not hyphenated), min(len(words), 6)):
        head, rest = words[:length], set(lower[length:])
        before_ampersand = length > 1 and lower[length] == "&"  # Air Products & Chemicals
        if before_ampersand or _can_stand_alone(head, rest <= DESCRIPTORS | LEGAL):
            yield head, not rest <= {"international", "worldwide", "global"} | LEGAL
    for length in range(1, len(family) + 1 if personal else 0):
        ends_name = DESCRIPTORS.issuperset(map(str.lower, family[length:]))
        if ends_name and _can_stand_alone(family[:length], _is_initials(given)):
            yield family[:length], True
    fused = re.fullmatch(r"(.{4,}?)(?:group|corp|Co)|([A-Z][a-z]{4,})[A-Z][a-z]+", words[0])
    stem = fused and (fused[1] or fused[2])  # Citi, Conoco
    if stem and not lexicon.is_ordinary(stem) and _can_stand_alone([stem], False):
        yield [stem], True


def ticker_forms(ticker: str) -> Iterator[Form]:
    """The bare ticker, as in "AAPL stock", unless it is very short or spells something else."""
    if re.fullmatch("[A-Z]{3,5}", ticker) and ticker.lower() not in _NEVER_ALONE:
        spells_word = lexicon.is_ordinary(ticker) or lexicon.is_listed(ticker)
        if not spells_word:
            yield Form(_pattern(ticker), Evidence.CONFIRMED, True, True)


def alias_forms(alias: str) -> Iterator[Form]:
    """An alias is taken as a whole name, and is never shortened."""
    if words := core_words(alias):
        yield from _spelled(words, short=False, shouted=False)


def _is_initials(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]{1,2}|(?:[A-Z]\. ?)+", word))


def _is_forename(word: str) -> bool:
    if _is_initials(word) or lexicon.given_name_rank(word) < lexicon.NO_RANK:
        return True
    return word.lower() in lexicon.nicknames() and not lexicon.is_ordinary(word)


def _is_surname(word: str) -> bool:
    return lexicon.surname_rank(word) < lexicon.NO_RANK


def _pattern(text: str) -> bytes:
    return fold(text.encode("latin-1")).strip() + b" "


def _can_stand_alone(head: list[str], only_descriptors_dropped: bool) -> bool:
    lower = [word.lower() for word in head]
    phrase = " ".join(lower)
    if phrase in _NEVER_ALONE or lower[-1] in _NEVER_LAST:
        return False
    if _GENERIC.issuperset(lower) and lower[0] not in PLACES:
        return False
    if len(head) > 1:
        return len(head[-1]) > 1 or head[-1].isdigit()
    if len(phrase) < 2 or phrase.isdigit():
        return False
    if len(phrase) == 2:
        return only_descriptors_dropped and head[0].isupper()
    ordinary = lexicon.is_ordinary(phrase) and not _is_acronym(head[0])
    if ordinary and (len(phrase) < 4 or lexicon.per_million(phrase) >= UNCOMMON):
        return False
    if ordinary and not (only_descriptors_dropped or lexicon.is_listed(phrase.title())):
        return False  # Plum Creek
    personal = lexicon.surname_rank(phrase) < 1000 or lexicon.given_name_rank(phrase) < 300
    return only_descriptors_dropped or not personal


def _needs(words: list[str], short: bool) -> Evidence:
    lower = [word.lower() for word in words]
    phrase = " ".join(lower)
    if phrase in PLACES or phrase in NEWS_WORDS or phrase in FUNCTION_WORDS:
        return Evidence.LEGAL_FORM
    if phrase in MARKET_VOICES:
        return Evidence.FINANCE
    if len(words) == 1:
        return _word_needs(words[0], short)
    proper = [w for w in lower if w not in _GENERIC and not lexicon.is_ordinary(w)]
    if short and not any(lexicon.surname_rank(word) > 20_000 for word in proper):
        return Evidence.ALONE if proper else Evidence.PROPER
    return Evidence.NONE if proper else Evidence.ALONE


def _word_needs(word: str, short: bool) -> Evidence:
    lower = word.lower()
    if len(word) == 1 or word.isdigit():
        return Evidence.LEGAL_FORM
    if lower in ABBREVIATIONS:
        return Evidence.BUSINESS
    if _is_acronym(word):
        if len(word) == 2 and short and word.isalpha():
            return Evidence.CONFIRMED
        doubtful = short or len(word) == 2 or lexicon.is_ordinary(word)
        return Evidence.ALONE if doubtful and "&" not in word else Evidence.NONE
    if lower.endswith("'s"):
        return Evidence.ALONE
    surname = lexicon.surname_rank(word)
    ordinary = lexicon.is_ordinary(word)
    usage = lexicon.per_million(word) if ordinary else 0
    if usage >= EVERYDAY:
        return Evidence.LEGAL_FORM
    endings = ("ic", "ian", "ese", "ish") + ("ern", "ive", "al", "ble", "ed") * ordinary
    in_dictionary = ordinary or (short and lexicon.is_listed(word.title()))
    adjective = in_dictionary and lower.endswith(endings)
    given = lexicon.given_name_rank(word)
    if adjective or surname < 100 or given < 300 or max(surname, given) < 1000:
        return Evidence.BUSINESS
    if usage >= RARE or (ordinary and short and usage >= RARE / 2):
        return Evidence.PROPER
    familiar = short and lexicon.per_million(word) >= FAMILIAR  # Vulcan, but not Verizon
    known = ordinary or familiar or surname < lexicon.NO_RANK or len(word) < 4
    return Evidence.ALONE if known else Evidence.NONE


def _is_acronym(word: str) -> bool:
    return word.isupper() and len(word.replace("&", "")) <= 3


def _spelled(words: list[str], short: bool, shouted: bool) -> Iterator[Form]:
    """Every spelling of these words: abbreviated, dotted, run together, split, in capitals."""
    if shouted and len(words) == 1 and len(words[0]) > 2 and lexicon.is_ordinary(words[0]):
        words = [words[0].title()]
    needs = _needs(words, short)
    capitals = len(words) == 1 and _is_acronym(words[0]) and words[0].isalpha()
    choices = islice(product(*map(_word_spellings, words)), MOST_VARIANTS)
    texts = {" ".join(choice): needs for choice in choices}
    if len(words) == 1 and words[0].lower() in _SPELLINGS:
        texts = {words[0]: needs}  # "Con Edison", but never "Con"
    for gap in range(1, len(words)):
        joined = words[gap - 1] + words[gap]
        if joined.isalpha() and (len(words) > 2 or not lexicon.is_ordinary(joined)):
            texts[" ".join([*words[: gap - 1], joined, *words[gap + 1 :]])] = needs
    parts = re.sub(r"(?<=[a-z]{3})(?=[A-Z])|(?<=^[A-Z]{2})(?=[A-Z][a-z]{3})", " ", words[0]).split()
    if len(parts) == 2:
        split_needs = max(needs, _needs([*parts, *words[1:]], short=True))
        for first in _word_spellings(parts[0]):
            texts[" ".join([first, parts[1], *words[1:]])] = split_needs
    for text, need in texts.items():
        opened = text[0].upper() + text[1:]
        for cased in dict.fromkeys([text, opened, text.upper(), text.upper().replace("'S", "'s")]):
            if cased[0].isupper() or not lexicon.is_ordinary(words[0]) or cased[0].isdigit():
                yield Form(_pattern(cased), need, short, capitals and "." not in text)


def _word_spellings(word: str) -> list[str]:
    spellings = [word, *_SPELLINGS.get(word.lower(), ())]
    if _is_initials(word):
        spellings += [".".join(word) + ".", ". ".join(word) + ".", ".".join(word)]
    if "'" in word and not lexicon.is_ordinary(bare := word.replace("'", "")):
        spellings.append(bare)
    spellings += [f"{short}." for short in spellings if short in STOPPED]
    if word.lower() in FUNCTION_WORDS:
        spellings.append(word.lower())
    return list(dict.fromkeys(spellings))


def _initials(key: str, words: list[str], name: str) -> Iterator[Form]:
    words = " ".join(words).split()
    letters = "".join(word[0] for word in words if word.lower() not in {"&", "of"}).upper()
    if len(letters) < 2 or not letters.isalpha():
        return
    if len(words) == 3 and words[1].lower() in {"&", "of"}:
        text = letters[0] + words[1].lower() + letters[1]  # P&G, BofA
        if re.search(".*".join(letters), key) and text.lower() not in ABBREVIATIONS:
            yield Form(_pattern(text), Evidence.NONE, True, False)
        return
    with_legal_form = key[:-1] == letters and any(
        word[0] == key[-1] and word.lower() in LEGAL for word in re.findall(r"\w+", name)
    )
    hyphenated = key[:-1] == letters and "-" in name  # Hewlett-Packard, HPQ
    text = key if with_legal_form else letters
    if (text == key or hyphenated) and text.lower() not in ABBREVIATIONS | FUNCTION_WORDS:
        needs = Evidence.PROPER if with_legal_form else Evidence.NONE
        if len(text) == 2 or lexicon.is_ordinary(text):
            needs = Evidence.ALONE if lexicon.is_listed(text) else Evidence.PROPER
        yield Form(_pattern(text), needs, True, True)
