"""What happens to each company, and when the news of it comes out."""

import numpy as np
import pandas as pd

from stock_news.simulation.templates import BEAT, KINDS, MARKET_WIDE, MISS

QUARTER_DAYS = 63
_OVERNIGHT_SHARE = 0.7


def draw_events(
    companies: pd.DataFrame,
    hours: pd.DataFrame,
    stories_per_stock_day: float,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Return the events in order of publication, drawn with no knowledge of prices.

    ``day`` is the reaction day, the first row of ``hours`` whose close is at or after
    ``published_at``. ``move`` and ``other_move`` are in daily standard deviations of ``stock``
    and ``other``. The last row of ``hours`` has not opened yet, so it has overnight news only.
    """
    stocks, days = len(companies), len(hours)
    quarters = np.arange(0, days, QUARTER_DAYS)
    earnings_day = (rng.integers(10, 35, (stocks, 1)) + quarters).ravel()
    count = max(0, round(stocks * days * stories_per_stock_day) - len(earnings_day))
    coverage = rng.lognormal(0, 0.5, stocks)
    frequency = np.array([kind.frequency for kind in KINDS])

    stock = np.r_[
        np.repeat(np.arange(stocks), len(quarters)),
        rng.choice(stocks, count, p=coverage / coverage.sum()),
    ]
    day = np.r_[earnings_day, rng.integers(days, size=count)]
    kind = np.r_[
        rng.choice([KINDS.index(BEAT), KINDS.index(MISS)], len(earnings_day)),
        rng.choice(len(KINDS), count, p=frequency / frequency.sum()),
    ]
    is_earnings = np.arange(len(day)) < len(earnings_day)
    events = pd.DataFrame(
        {
            "stock": stock,
            "other": (stock + rng.integers(1, max(2, stocks), len(day))) % stocks,
            "day": day,
            "kind": kind,
            "wording": rng.integers(np.array([len(each.titles) for each in KINDS])[kind]),
            "is_earnings": is_earnings,
            "market_wide": kind == KINDS.index(MARKET_WIDE),
            "overnight": is_earnings | (rng.random(len(day)) < _OVERNIGHT_SHARE),
            "move": np.array([each.move for each in KINDS])[kind] * rng.uniform(0.5, 1.5, len(day)),
            "other_move": np.array([each.other_move for each in KINDS])[kind],
        }
    )
    first, last = (companies[end].to_numpy()[stock] for end in ("first_day", "last_day"))
    events = events[(day >= first) & (day <= last) & (events["overnight"] | (day < days - 1))]
    events = events.assign(published_at=_publication_times(events, hours, rng))
    return events.sort_values("published_at", kind="stable", ignore_index=True)


def _publication_times(
    events: pd.DataFrame, hours: pd.DataFrame, rng: np.random.Generator
) -> pd.Series:
    """Spread stories over all hours, with peaks after the close and before the open."""
    times = hours.iloc[events["day"]].set_axis(events.index)
    overnight = events["overnight"]
    start = times["previous_close"].where(overnight, times["open"])
    seconds = (times["open"].where(overnight, times["close"]) - start).dt.total_seconds()
    offset = 1 + rng.beta(0.8, 0.8, len(events)) * (seconds - 2)
    lead = rng.integers(2700, 9000, len(events))
    earnings_offset = np.where(rng.random(len(events)) < 0.5, lead - 2400, seconds - lead)
    return start + np.where(events["is_earnings"], earnings_offset, offset).astype("timedelta64[s]")
