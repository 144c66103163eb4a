"""What every registered model promises."""

import numpy as np
import pytest

from stock_news.models.registry import MODELS
from stock_news.names import RETURN_TARGETS, TARGETS


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_predictions_are_well_formed_and_the_fit_is_saved(planted, model):
    rows = planted.predictions[planted.predictions["model"] == model.name]
    panel, split = planted.catalog.load("panel"), planted.catalog.load("split")
    assert set(rows["split"]) == {"validation", "test"}
    assert (rows["date"] >= split.test_start).equals(rows["split"] == "test")
    assert set(rows["target"]) <= set(TARGETS)
    assert not rows.duplicated(["date", "ticker", "target"]).any()
    assert panel.rows[panel.locate(rows)].all()
    assert np.isfinite(rows["forecast"]).all()

    stated = rows.dropna(subset="prob_up")
    assert set(stated["target"]) <= set(RETURN_TARGETS)
    assert stated["prob_up"].between(0, 1).all()
    assert (stated["forecast"] * (stated["prob_up"] - 0.5) >= 0).all()
    assert not (rows["low"] >= rows["high"]).any()
    assert planted.catalog.load(f"{model.name}_model")["split"] == split.to_state()


def test_actual_is_the_return_in_the_input(planted):
    closes = planted.tables["prices"].pivot(index="date", columns="ticker", values="adj_close")
    expected = (closes / closes.shift() - 1).stack()
    rows = planted.predictions.query("target == 'close_to_close'").set_index(["date", "ticker"])
    np.testing.assert_allclose(rows["actual"], expected.reindex(rows.index), atol=1e-12)
