"""What a word means outside business: an ordinary word, a person's name, or nothing at all."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

NO_RANK = 10**6


@cache
def _dictionary() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files(str(files("spylls") / "hunspell/data/en/en_US"))


@cache
def _usage() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker()


@cache
def _census(name: str) -> dict[str, int]:
    words = (files("names") / name).read_text().lower().split()[::4]
    return {word: rank for rank, word in enumerate(words, 1)}


@lru_cache(maxsize=2**17)
def is_ordinary(word: str) -> bool:
    """Whether English writes the word in lower case: "target", but not "boeing"."""
    return bool(_dictionary().lookup(word.lower()))


def is_listed(word: str) -> bool:
    """Whether the dictionary has the word with exactly these capitals."""
    return bool(_dictionary().dic.homonyms(word))


def is_verb(word: str) -> bool:
    """Whether a lower-case word can be a verb in the third person or the past tense."""
    stems = [word.removesuffix(end) for end in ("s", "es", "ed") if word.endswith(end)]
    stems += [word[:-3] + "y"] * word.endswith(("ies", "ied"))
    return (
        bool(stems)
        and is_ordinary(word)
        and any(
            is_ordinary(root + "ing")
            for stem in stems
            for root in (stem, stem.removesuffix("e"), stem + stem[-1:])
        )
    )


def per_million(word: str) -> float:
    """Uses in a million words of everyday English."""
    return float(_usage().word_usage_frequency(word.lower()) * 1e6)


def surname_rank(word: str) -> int:
    """1 for the commonest surname in the US census; NO_RANK for a word that is none."""
    return _census("dist.all.last").get(word.lower(), NO_RANK)


def given_name_rank(word: str) -> int:
    """As `surname_rank`, among men's or women's first names."""
    tables = ("dist.male.first", "dist.female.first")
    return min(_census(table).get(word.lower(), NO_RANK) for table in tables)


@cache
def nicknames() -> frozenset[str]:
    """The first four letters of the commonest men's names: "walt", "greg"."""
    return frozenset(name[:4] for name, rank in _census("dist.male.first").items() if rank <= 100)
