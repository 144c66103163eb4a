from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from stock_news.simulation import simulate_market
from tests.support import SMALL_MODELS, SPLIT, run, write_input


def market_reports(market):
    """Each morning, a true word on where the index will open."""
    up = market["open"] > market["close"].shift()
    times = (market["date"] + pd.Timedelta(hours=8)).dt.tz_localize("America/New_York")
    titles = np.where(up, "Futures climb on day ", "Futures slip on day ") + market.index.astype(
        str
    )
    return pd.DataFrame(
        {"published_at": times.dt.tz_convert("UTC"), "title": titles, "source": "simulated"}
    )


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """The default job, run on a small market in which news before the cutoff moves prices."""
    folder = tmp_path_factory.mktemp("planted")
    tables = simulate_market(stocks=12, days=520, effect=3, stories_per_stock_day=0.4, seed=3)
    tables["news"] = pd.concat([tables["news"], market_reports(tables["market"])])
    weekly = tables["prices"].iloc[::5]
    tables["signals"] = pd.DataFrame(
        {
            "available_at": weekly["date"].dt.tz_localize("UTC") + pd.Timedelta(hours=12),
            "ticker": weekly["ticker"],
            "value": np.random.default_rng(0).normal(size=len(weekly)),
        }
    )
    output = folder / "output"
    catalog = run(
        "__default__", write_input(folder / "input", tables), output, split=SPLIT, **SMALL_MODELS
    )
    return SimpleNamespace(
        tables=tables,
        input=folder / "input",
        output=output,
        catalog=catalog,
        predictions=pd.read_parquet(output / "07_model_output/predictions.parquet"),
    )
