"""The general vocabulary of company news: which way, about what, and by how much.

Words of one class share what is learned about any of them, which matters most on small inputs.
"""

import numpy as np
import pandas as pd

from stock_news.text.token_array import OTHER, THIS, Tokens

_CLASSES = {
    "up": "rise rises rose rising risen up higher gain gains gained climb climbs climbed grow "
    "grows grew increase increases increased raise raises raised raising boost boosts boosted "
    "lift lifts lifted ups hike hikes hiked improve improves improved widens wider advance "
    "advances advanced rebound rebounds rebounded",
    "soar": "surge surges surged soar soars soared jump jumps jumped leap leaps rally rallies "
    "rallied doubles doubled triples spike spikes",
    "down": "fall falls fell falling fallen down lower lowers lowered drop drops dropped decline "
    "declines declined slip slips slipped dip dips dipped cut cuts cutting trim trims trimmed "
    "reduce reduces reduced shrink shrinks shrank narrows narrower slows slowing decrease "
    "decreased shed sheds dropping",
    "plunge": "plunge plunges plunged tumble tumbles tumbled slump slumps slumped sink sinks sank "
    "slide slides slid plummet plummets plummeted dive dives slash slashes slashed halved tank "
    "tanks crash",
    "beat": "beat beats beating tops topped topping exceed exceeds exceeded exceeding above "
    "better ahead surpass surpasses surpassed",
    "miss": "miss misses missed missing below lag lags lagged trail trails trailed short worse shy",
    "meet": "meets matches inline reaffirms affirms reiterates backs maintains keeps flat",
    "good": "strong stronger strength record upbeat robust solid bullish optimistic positive "
    "helped helps buoyed wins win won cheer impress impresses",
    "bad": "weak weaker weakness disappoint disappoints disappointing disappointed warn warns "
    "warned warning hurt hurts hit hits weigh weighs weighed drag drags bearish gloomy negative "
    "soft woes worries concerns fears fails failed halts suspends delays delay loses pressure",
    "profit": "profit profits earnings income eps shr results result net margin margins",
    "loss": "loss losses charge charges writedown writedowns impairment costs expenses",
    "sales": "sales revenue revenues rev orders demand bookings subscribers comps",
    "outlook": "outlook forecast forecasts guidance sees expects projects",
    "estimate": "estimate estimates est expectations expected view views street consensus",
    "quarter": "q quarter quarterly qtr qtrly fy",
    "shares": "shares shrs stock",
    "outside_hours": "premarket extended bell aftermarket afterhours",
    "upgrade": "upgrade upgrades upgraded outperform overweight",
    "downgrade": "downgrade downgrades downgraded underperform underweight",
    "rating": "rating ratings target initiates analyst",
    "deal": "buy buys acquire acquires acquired acquisition merger merge takeover bid buyout stake",
    "payout": "dividend buyback buybacks repurchase",
    "offering": "offering convertible dilution",
    "legal": "lawsuit sues sued probe investigation fraud subpoena fined settles settlement recall "
    "recalls bankruptcy",
    "approval": "approves approval approved clears fda",
    "leaving": "resigns resign quits ousted steps departure",
    "against": "vs versus compared",
    "but": "but despite though although",
    "not": "not no denies",
    "percent": "percent",
    "this": THIS,
    "other": OTHER,
}
NAMES = tuple(_CLASSES)
_CLASS_OF = {word: code for code, name in enumerate(NAMES) for word in _CLASSES[name].split()}

EVENTS = {
    "results": ("profit", "quarter"),
    "outlook": ("outlook",),
    "surprise": ("beat", "miss"),
    "analyst": ("upgrade", "downgrade", "rating"),
    "deal": ("deal",),
    "capital": ("payout", "offering"),
    "legal": ("legal", "approval", "leaving"),
    "outside_hours": ("outside_hours",),
    "shares": ("shares",),
}
_DIRECTION = {"up": 1, "soar": 2, "down": -1, "plunge": -2}
DIRECTION_OF = {word: way for name, way in _DIRECTION.items() for word in _CLASSES[name].split()}
FIGURES = [w for name in ("profit", "loss", "sales", "payout") for w in _CLASSES[name].split()]
"""What a company reports, and may be said to rise or fall."""
_VERDICT = {"beat": 2, "upgrade": 2, "good": 1, "miss": -2, "downgrade": -2, "bad": -1}


def classify(tokens: Tokens) -> np.ndarray:
    """Each token's place in `NAMES`, or -1."""
    return np.array([_CLASS_OF.get(word, -1) for word in tokens.vocabulary], "int8")[tokens.ids]


def first_direction(tokens: Tokens, within: int) -> np.ndarray:
    """The way that each sentence's first `within` words first point, from -2 to 2."""
    ways = _lookup(_DIRECTION | {"good": 1, "bad": -1, "loss": -1}, classify(tokens))
    place = np.arange(len(ways)) - np.searchsorted(tokens.sentence, tokens.sentence)
    at = np.flatnonzero((ways != 0) & (place < within))
    sentences, first = np.unique(tokens.sentence[at], return_index=True)
    direction = np.zeros(tokens.sentences, "int8")
    direction[sentences] = ways[at[first]]
    return direction


def _lookup(table: dict[str, int], classes: np.ndarray) -> np.ndarray:
    return np.array([*(table.get(name, 0) for name in NAMES), 0], "int8")[classes]


def read_cues(tokens: Tokens) -> pd.DataFrame:
    """For each sentence: its `EVENTS`, its `wording` (good or bad) and its `figure`.

    Wording and figures count where they speak of this company: not after another's name.
    `figure` is the signed log of a stated change, as in "up 12%" or "$1.10 vs $0.95".
    """
    classes = classify(tokens)
    own, distance = tokens.subject
    about = own | (distance == 0)

    def total(values: np.ndarray) -> np.ndarray:
        at = np.flatnonzero(values)
        return np.bincount(tokens.sentence[at], values[at], tokens.sentences).astype("float32")

    # A rising loss is bad news, whether it reads "wider loss" or "loss widens".
    loss = classes == NAMES.index("loss")
    beside_loss = tokens.shifted(loss, 1) | tokens.shifted(loss, -1) | tokens.shifted(loss, -2)
    direction = _lookup(_DIRECTION, classes) * np.where(beside_loss, -1, 1).astype("int8") * about

    latest = np.sign(tokens.shifted(direction, 1) + tokens.shifted(direction, 2))
    is_percent = tokens.shifted(classes == NAMES.index("percent"), -1)
    change = np.where(is_percent, latest * np.nan_to_num(tokens.values), 0)
    against = np.flatnonzero(classes == NAMES.index("against"))
    now = tokens.shifted(tokens.values, 1)[against]
    then = np.fmax(*(tokens.shifted(tokens.values, -step)[against] for step in (1, 2)))
    change[against] = np.nan_to_num(200 * (now - then) / (now + then + 1e-9)) * about[against]

    cues = {
        name: total(_lookup(dict.fromkeys(kinds, 1), classes)) > 0 for name, kinds in EVENTS.items()
    }
    cues["wording"] = np.clip(total(direction + _lookup(_VERDICT, classes) * about), -3, 3)
    cues["figure"] = np.sign(stated := total(change)) * np.log1p(np.abs(stated))
    return pd.DataFrame(cues)
