import pandas as pd

from stock_news.simulation import simulate_bars
from tests.support import run, write_input

SMALL = {"studies": {"ma": {"stocks": 2}, "li": {"stocks": 1, "epochs": 2, "history_days": 3}}}
TABLES = simulate_bars(stocks=2, days=70, stories_per_stock_day=1.5, body_share=0)


def results(tmp_path, tables):
    run("ma,li,intraday", write_input(tmp_path / "in", tables), tmp_path / "out", **SMALL)
    assert not (tmp_path / "out/07_model_output").exists()
    return {path.stem: pd.read_csv(path) for path in tmp_path.glob("out/08_reporting/studies/*")}


def test_each_study_runs_from_the_input_folder(tmp_path):
    tables = results(tmp_path, TABLES)
    assert tables.keys() == {"ma", "li", "schumaker"}
    for table in tables.values():
        assert "skipped" not in set(table["metric"])
        assert not table.duplicated(["experiment", "variant", "protocol", "metric"]).any()
        baselines = table[table["variant"].str.startswith("baseline_")]
        assert set(baselines["protocol"]) == {"as_published", "point_in_time"}
        assert set(table.loc[table["looks_ahead"], "protocol"]) == {"as_published"}


def test_prices_alone_give_reasons_and_no_error(tmp_path):
    tables = results(tmp_path, {"prices": TABLES["prices"]})
    for table in tables.values():
        assert table.loc[table["metric"] == "skipped", "note"].str.contains("news").any()
