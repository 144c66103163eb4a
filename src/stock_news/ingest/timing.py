"""Whether a feed's times can be believed: dates padded with midnight, and local time called UTC."""

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.ingest.quality import Notes
from stock_news.ingest.reader import matches
from stock_news.ingest.stamps import to_utc, to_wall

HOUR = 3_600_000_000  # microseconds
DAY = 24 * HOUR
LEAST_HISTORY, HISTORY = 200, 2000  # stories
SAMPLE = 200_000  # stories; plenty to see a feed's daily rhythm

# Roughly how financial news is spread over the hours of the exchange's day.
_RHYTHM = np.array([2, 1, 1, 1, 1.5, 2, 4, 6, 8, 9, 8, 7, 7, 6, 6, 6, 9, 7, 5, 3, 3, 2, 2, 2])
_AFTER_THE_CLOSE = (
    r"(?i)^after[- ]hours|^closing bell|(?:stocks|dow|wall st\w*\.?) (?:close|end|finish)"
)


def is_padding(rows: pd.DataFrame, clock: Clock) -> tuple[np.ndarray, np.ndarray]:
    """Which stamps are a date padded with midnight, and the date that each would stand for.

    Midnight, as written or at the exchange, is padding unless the feed's earlier stories show
    that it is no commoner than chance.
    """
    wall, utc = rows["wall"].to_numpy(), rows["utc"].to_numpy()
    local = to_wall(utc, clock.zone)
    written, at_exchange = (times.view("int64") % DAY == 0 for times in (wall, local))
    padded = np.zeros(len(rows), bool)
    stamped = np.where(np.isnat(utc), wall, utc)
    known = np.fmax(stamped, rows["available_at"].to_numpy())
    for members in rows.groupby("feed", observed=True).indices.values():
        if not (written[members] | at_exchange[members]).any():
            continue
        members = members[np.lexsort((stamped[members], known[members]))]
        for times, is_midnight in ((wall, written), (local, at_exchange & ~written)):
            asked = members[is_midnight[members]]
            stop = np.searchsorted(known[members], stamped[asked])
            start = np.maximum(stop - HISTORY, 0)
            on_the_hour = (times[members].view("int64") % HOUR == 0) & ~is_midnight[members]
            midnights, hours = (
                np.append(0, mask.cumsum()) for mask in (is_midnight[members], on_the_hour)
            )
            # A feed that favours whole hours has more true midnights than one that stamps minutes.
            chance = np.maximum((hours[stop] - hours[start]) / 23, (stop - start) / 1440)
            shown = (stop >= LEAST_HISTORY) & (
                midnights[stop] - midnights[start] <= chance + 2 * np.sqrt(chance)
            )
            padded[asked[~shown]] = True
    return padded, np.where(at_exchange & ~written, local, wall)


def suspect_false_zones(rows: pd.DataFrame, clock: Clock, notes: Notes) -> None:
    """Name each feed, of those that state UTC, whose times look like the exchange's own."""
    sizes = rows["feed"].value_counts()
    rows = rows[["feed", "source", "wall", "says_utc", "title"]].iloc[:: len(rows) // SAMPLE + 1]
    rows = rows[rows["says_utc"] & (rows["wall"].to_numpy().view("int64") % DAY != 0)]
    rows = rows.drop_duplicates(["feed", "wall"])
    wall = rows["wall"].to_numpy()
    offset = (to_wall(wall, clock.zone) - wall).view("int64")
    if not offset.any():
        return
    # The time of day at the exchange if the label is true, and if it is false.
    if_true, if_false = (wall.view("int64") + offset) % DAY, wall.view("int64") % DAY
    rhythm = np.log(_RHYTHM[if_false // HOUR] / _RHYTHM[if_true // HOUR])
    closing, too_early = _closing_stories(rows, clock)
    for feed, at in rows.groupby("feed", observed=True).indices.items():
        shift = _daylight_evidence(if_true[at], if_false[at], offset[at])
        if too_early[at].sum() > closing[at].sum() / 2:
            reason = "Its stories about the close are stamped before the close"
        elif shift > 1:
            reason = "Its daily rhythm does not move with daylight saving"
        elif shift > -1 and len(at) >= 30 and rhythm[at].sum() > max(4, 0.2 * len(at)):
            reason = "Read as UTC, much of it comes out in the exchange's night"
        else:
            continue
        name = rows["source"].iloc[at[:1]].fillna(feed).item()
        notes.add(
            f"{name} may label local time as UTC",
            "suspected",
            sizes[feed],
            f"{reason}. If {name} gives local time, its stories count at the wrong time: "
            f"set input.timezone.{feed}={clock.zone}.",
        )


def _closing_stories(rows: pd.DataFrame, clock: Clock) -> tuple[np.ndarray, np.ndarray]:
    """Reports of a day's close, and those of them that follow it only if their label is false."""
    closing = matches(rows["title"], _AFTER_THE_CLOSE)
    too_early = np.zeros(len(rows), bool)
    if closing.any():
        wall = rows["wall"].to_numpy()[closing]
        stated, moved = (
            pd.Series(times).dt.tz_localize("UTC") for times in (wall, to_utc(wall, clock.zone))
        )
        too_early[closing] = clock.reaction_day(moved) > clock.reaction_day(stated)
    return closing, too_early


def _daylight_evidence(if_true: np.ndarray, if_false: np.ndarray, offset: np.ndarray) -> float:
    """Above 1 if summer and winter agree clearly better with the label false; below -1 if true."""
    summer = offset == offset.max()
    if min(summer.sum(), (~summer).sum()) < 100:
        return 0.0

    def mismatch(time_of_day: np.ndarray) -> float:
        """Chi-square per degree of freedom between the two seasons' hours: about 1 if alike."""
        a, b = (
            np.bincount(time_of_day[season] // HOUR, minlength=24) for season in (summer, ~summer)
        )
        ratio = np.sqrt(b.sum() / a.sum())
        return float(((a * ratio - b / ratio) ** 2 / np.maximum(a + b, 1)).sum() / 23)

    return float(np.log((mismatch(if_true) + 1) / (mismatch(if_false) + 1)) / np.log(2))
