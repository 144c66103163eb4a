import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef

from stock_news.errors import Skip, UserError
from stock_news.prices.panel import build_panel
from stock_news.studies import protocols, results
from stock_news.studies.protocols import AS_PUBLISHED, POINT_IN_TIME
from tests.studies.markets import CLOCK, split_at

DAYS = CLOCK.days(pd.Timestamp("2023-01-03"), pd.Timestamp("2023-06-30"))
SPLIT = split_at("2023-02-01", "2023-04-01", "2023-05-01", "2023-06-20")
PRICES = pd.merge(DAYS.to_frame(index=False), pd.Series(list("ABC"), name="ticker"), how="cross")
PANEL = build_panel(PRICES.assign(close=1.0, adj_close=1.0), CLOCK)


def span(mask):
    return f"{DAYS[mask][0]:%m-%d} {DAYS[mask][-1]:%m-%d}"


@pytest.mark.parametrize(
    ("new_york", "lag", "published", "honest"),
    [
        ("2023-03-07 08:59", 0, "03-07", "03-07"),
        ("2023-03-07 09:00", 0, "03-07", "03-08"),
        ("2023-03-07 23:30", 0, "03-07", "03-08"),
        ("2023-04-07 12:00", 0, "04-10", "04-10"),  # Good Friday
        ("2023-03-09 12:00", 2, "03-13", "03-14"),
    ],
)
def test_the_day_that_a_story_serves(new_york, lag, published, honest):
    times = pd.Series(pd.to_datetime(["2022-06-01 12:00", new_york, "2024-01-01 12:00"]))
    times = times.dt.tz_localize(CLOCK.zone).dt.tz_convert("UTC")
    mentions = pd.DataFrame({"published_at": times, "date": CLOCK.first_usable_day(times)})
    for protocol, expected in ((AS_PUBLISHED, published), (POINT_IN_TIME, honest)):
        aligned = protocols.align(mentions, PANEL, protocol, lag)
        assert aligned["date"].dt.strftime("%m-%d").tolist() == [expected]


def test_folds_by_time_never_train_on_later_days():
    [fold] = protocols.by_time(DAYS, SPLIT)
    assert (span(fold.train), span(fold.test)) == ("02-01 04-28", "05-01 06-20")
    blocks = protocols.forward(DAYS, fold.train, blocks=3)
    assert [(span(train), span(test)) for train, test in blocks] == [
        ("02-01 03-02", "03-03 03-30"),
        ("02-01 03-30", "03-31 04-28"),
    ]


def test_a_month_left_out_is_predicted_from_both_sides():
    may, june = protocols.leave_month_out(DAYS, SPLIT, months=4)
    assert (span(may.test), span(june.test)) == ("05-01 05-31", "06-01 06-20")
    assert set(DAYS[may.train].month) == {3, 4, 6}
    assert set(DAYS[june.train].month) == {3, 4, 5}


def test_shuffled_folds_predict_each_test_row_once_without_training_on_it():
    folds = protocols.shuffled(DAYS, SPLIT, 10, seed=0)
    assert np.array_equal(sum(fold.test for fold in folds), SPLIT.contains("test", DAYS))
    assert not any((fold.train & fold.test).any() for fold in folds)


def test_stocks_are_chosen_on_the_training_period():
    dates = pd.to_datetime(["2023-02-06"] * 6 + ["2023-04-03"] * 4)
    mentions = pd.DataFrame({"date": dates, "ticker": list("CCBZZZAAAA")})
    assert protocols.choose_stocks(mentions, PANEL, SPLIT, 2) == ["C", "B"]
    assert protocols.choose_stocks(mentions, PANEL, SPLIT, 2, ["A"]) == ["A"]
    with pytest.raises(UserError, match="names Z"):
        protocols.choose_stocks(mentions, PANEL, SPLIT, 2, ["A", "Z"])


def test_direction_agrees_with_scikit_learn_and_resamples_days():
    rng = np.random.default_rng(0)
    called, went = rng.random((2, len(DAYS))) < 0.6
    once = results.direction(DAYS, called, went)
    assert once["mcc"].value == pytest.approx(matthews_corrcoef(went, called))
    copied = results.direction(DAYS.repeat(50), called.repeat(50), went.repeat(50))
    assert copied["accuracy"][:3] == pytest.approx(once["accuracy"][:3])
    assert results.direction(DAYS, True, went)["accuracy"].value == pytest.approx(went.mean())


def test_a_skip_keeps_earlier_rows_and_states_its_reason():
    @results.study
    def halting():
        yield from results.rows("one", "model", POINT_IN_TIME, {"error": results.Score(0.5)})
        raise Skip("no news")

    assert halting()[["metric", "note"]].to_numpy().tolist() == [
        ["error", ""],
        ["skipped", "no news"],
    ]
