import numpy as np
import pandas as pd
import pytest

from stock_news.datasets.parser_model import parser_model_folder
from stock_news.errors import Skip
from stock_news.simulation import simulate_bars
from stock_news.studies import schumaker
from stock_news.studies.protocols import AS_PUBLISHED, POINT_IN_TIME
from stock_news.text.representations import REPRESENTATIONS, represent
from tests.studies.markets import CLOCK, change_after, prepare, split_at
from tests.support import parameters

SETTINGS = parameters().intraday


def utc(times):
    return pd.to_datetime(list(times)).tz_localize(CLOCK.zone).tz_convert("UTC").as_unit("us")


def stories_at(*times):
    mentions = pd.DataFrame({"published_at": utc(times), "ticker": "A", "story": range(len(times))})
    return schumaker.stories_in_hours(mentions, CLOCK, SETTINGS)


def test_the_window_follows_half_days_and_daylight_saving():
    inside = ["2023-03-10 10:30", "2023-03-13 10:30", "2023-03-13 15:40", "2023-11-24 12:40"]
    outside = ["2023-03-13 10:29", "2023-03-13 15:41", "2023-11-23 12:00", "2023-11-24 12:41"]
    assert stories_at(*inside, *outside)["published_at"].tolist() == utc(inside).tolist()


@pytest.mark.parametrize(
    ("time", "protocol", "entry", "exit"),
    [
        ("15:12", AS_PUBLISHED, 102, 106.5),
        ("15:12", POINT_IN_TIME, 103, 106.5),
        ("15:10", POINT_IN_TIME, 103, 105.5),
        ("15:40", POINT_IN_TIME, 109, 111.5),
    ],
)
def test_entry_and_exit_prices(time, protocol, entry, exit):
    starts = pd.date_range(utc(["2023-03-13 15:00"])[0], periods=12, freq="5min")
    opens = 100.0 + np.arange(12)
    bars = pd.DataFrame({"timestamp": starts, "ticker": "A", "open": opens, "close": opens + 0.5})
    stories = stories_at(f"2023-03-13 {time}", "2023-03-13 11:00", "2023-03-14 11:00")
    [case] = schumaker.with_prices(stories, bars, protocol, SETTINGS).itertuples()
    assert (case.entry, case.move) == pytest.approx((entry, exit / entry - 1))
    closes_only = schumaker.with_prices(stories, bars.assign(open=np.nan), protocol, SETTINGS)
    assert closes_only["entry"].tolist() == [entry + 0.5]
    with pytest.raises(Skip, match="longer than half the horizon"):
        schumaker.with_prices(stories, bars.iloc[::3], protocol, SETTINGS)


def test_the_five_representations():
    text = "Microsoft quickly sold a small factory in Germany for $5 million on Monday."
    [terms] = represent([text], parser_model_folder).itertuples()
    assert (
        " ".join(terms.bag_of_words)
        == "microsoft quickly sold small factory germany million monday"
    )
    assert terms.noun_phrases == ["microsoft", "small factory", "germany", "monday"]
    assert terms.named_entities == ["microsoft", "germany", "$5 million", "monday"]
    assert terms.proper_nouns == ["microsoft", "germany", "monday"]
    assert terms.verbs == ["quickly", "sold"]


def test_the_three_measures():
    cases = pd.DataFrame({"date": 0, "entry": [100, 50, 10], "move": [0.02, 0.01, 0]})
    guess = pd.Series([0.03, -0.03, 0.0])
    scores = schumaker.closeness(cases, guess) | schumaker.directional_accuracy(cases, guess)
    scores |= schumaker.engine(cases, np.sign(guess), SETTINGS)
    assert {name: score.value for name, score in scores.items()} == pytest.approx(
        {
            "closeness": (1 + 4) / 3,
            "closeness_over_no_change": 5 / 4.25,
            "directional_accuracy": 0.5,
            "trades": 2,
            "trade_return": 0.005,
            "profit": 10,
            "trade_return_after_costs": 0.004,
            "profit_after_costs": 8,
        }
    )


def test_planted_news_is_found_and_later_input_changes_only_shuffled_folds():
    split = split_at("2023-01-03", "2023-02-01", "2023-02-15", "2023-03-01")
    tables, time = simulate_bars(days=40, effect=3), utc(["2023-02-24 13:00"])[0]

    def forecasts(tables, protocol):
        data = prepare(tables)
        stories = schumaker.stories_in_hours(data.mentions, CLOCK, SETTINGS)
        cases = schumaker.with_prices(stories, tables["bars"], protocol, SETTINGS)
        terms = pd.DataFrame(dict.fromkeys(REPRESENTATIONS, data.news["title"].str.split()))
        made = schumaker.forecast(cases, terms, split, protocol, SETTINGS, 0)
        return made[made["published_at"] < time - pd.Timedelta(minutes=20)]

    changed, honest = change_after(tables, time), forecasts(tables, POINT_IN_TIME)
    assert honest["verbs"].corr(honest["move"]) > 0.4
    pd.testing.assert_frame_equal(honest, forecasts(changed, POINT_IN_TIME), check_exact=True)
    published = [forecasts(one, AS_PUBLISHED)["verbs"] for one in (tables, changed)]
    assert not np.allclose(*published)
