import numpy as np
import pandas as pd
import pytest

from stock_news.audit.checks import confirm_chance
from stock_news.errors import UserError
from stock_news.models.ensemble import table
from tests.support import SPLIT, run, write_input


def audit(folder, output, models):
    settings = {"rounds": 30, "refit": "never", "targets": ["excess_return"]}
    run(
        "audit",
        folder,
        output,
        split=SPLIT,
        ensemble=settings,
        audit={"cutoffs": 1, "models": models},
    )


def failures(output):
    findings = pd.read_csv(output / "08_reporting/audit.csv")
    return findings.loc[findings["result"] == "failed", "check"].tolist()


def test_a_sound_setup_passes(planted, tmp_path):
    audit(planted.input, tmp_path, ["ensemble", "last_move"])
    assert failures(tmp_path) == []


def test_a_check_with_too_few_days_is_not_called_passed(planted):
    week = planted.predictions.query("split == 'test' and date < '2021-05-08'")
    assert confirm_chance(week.assign(forecast=week["actual"])).result == "not tested"


def test_a_leaking_feature_is_caught(planted, tmp_path, monkeypatch):
    def with_todays_close(history):
        return [iter([("oops", history.excess)])]

    monkeypatch.setattr(table, "price_features", with_todays_close)
    with pytest.raises(UserError, match="Audit FAILED"):
        audit(planted.input, tmp_path, ["ensemble_price_only"])
    assert failures(tmp_path) == ["future scrambled from 2021-05-03", "labels shuffled"]


def test_reports_of_the_session_stamped_before_the_open_are_caught(planted, tmp_path):
    stocks = planted.tables["prices"]
    rose = (stocks["close"] / stocks["open"]).groupby(stocks["date"]).mean() > 1
    at_noon = pd.DataFrame(
        {
            "published_at": (rose.index + pd.Timedelta(hours=12)).tz_localize("UTC"),
            "title": np.where(rose, "Wall St gains ", "Wall St falls ") + rose.index.astype(str),
        }
    )
    news = pd.concat([planted.tables["news"], at_noon])
    folder = write_input(tmp_path / "input", planted.tables | {"news": news})
    with pytest.raises(UserError, match="market reports"):
        audit(folder, tmp_path / "output", ["last_move"])


def test_a_feed_with_early_times_is_named(planted, tmp_path):
    news = planted.tables["news"]
    early = np.arange(len(news)) % 2 == 0
    news = news.assign(
        source=np.where(early, "Hasty Wire", "Sound Wire"),
        published_at=news["published_at"] - pd.to_timedelta(5 * early, unit="h"),
    )
    folder = write_input(tmp_path / "input", planted.tables | {"news": news})
    with pytest.raises(UserError, match="Hasty Wire"):
        audit(folder, tmp_path / "output", ["last_move"])
    assert set(failures(tmp_path / "output")) == {"news times: Hasty Wire"}
