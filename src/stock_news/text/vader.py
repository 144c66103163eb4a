"""VADER sentiment through NLTK, with its lexicon corrected for finance."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

# VADER was rated on social media, where "shares" is a kind word and "plunge" means nothing.
_NEUTRAL = """
    share shares shared interest interests credit credits security securities asset assets value
    values trust trusts treasury treasuries outstanding energy crude gross debt debts liability
    liabilities vice cancer demand demands capital care united free like limited solution solutions
    special natural number party pay pays justice defense gaming play entertainment wealth profit
    profits alert
"""
_GOOD = """
    surge surges surged surging soar soars soared soaring jump jumps jumped jumping rise rises
    rose risen rising climb climbs climbed climbing rally rallies rallied rallying rebound rebounds
    rebounded beat beats beating tops topped upgrade upgrades upgraded outperform outperforms
    outperformed raises raised lifts lifted higher bullish buyback profitable exceeds exceeded
"""
_BAD = """
    plunge plunges plunged plunging plummet plummets plummeted slump slumps slumped slumping tumble
    tumbles tumbled fall falls fell fallen falling drop drops dropped dropping sink sinks sank
    slide slides slid slip slips slipped shrink shrinks shrank decline declines declined declining
    miss misses missed downgrade downgrades downgraded underperform underperforms lowers lowered
    slashes slashed recall recalls recalled layoffs writedown writedowns default defaults bearish
    bankruptcy probe shortfall slowdown warns
"""
_VALENCE = 2.0
_WORD = re.compile(r"[^\W_]+(?:'t)?")


def tone(texts: Iterable[str]) -> np.ndarray:
    """VADER's compound score of the words of each text, from -1 to 1."""
    return np.array([_tone(text) for text in texts], float)


def _tone(text: str) -> float:
    analyzer, words = _analyzer(), _WORD.findall(text.lower().replace("’", "'"))
    if analyzer.lexicon.keys().isdisjoint(words):
        return 0.0
    return analyzer.polarity_scores(" ".join(words))["compound"]


@cache
def _analyzer() -> Any:
    from nltk.sentiment.vader import SentimentIntensityAnalyzer, VaderConstants

    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    lexicon = {word: float(score) for word, score, *_ in (line.split("\t") for line in lines)}
    lexicon |= dict.fromkeys(_GOOD.split(), _VALENCE) | dict.fromkeys(_BAD.split(), -_VALENCE)
    for word in _NEUTRAL.split():
        lexicon.pop(word, None)
    # The constructor insists on a lexicon from NLTK's own downloads.
    analyzer = SentimentIntensityAnalyzer.__new__(SentimentIntensityAnalyzer)
    analyzer.lexicon, analyzer.constants = lexicon, VaderConstants()
    analyzer.constants.PUNC_LIST = []  # Already stripped, and stripping is most of NLTK's time.
    return analyzer
