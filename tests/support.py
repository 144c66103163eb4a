"""Ways to run the project from tests."""

from pathlib import Path

from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project

from stock_news.framework.config import ConfigLoader
from stock_news.settings import CONFIG_LOADER_ARGS

ROOT = Path(__file__).parent.parent


def parameters(**overrides):
    """The typed defaults of conf/base, as in `parameters(dnn={"epochs": 1}).dnn`."""
    return ConfigLoader(str(ROOT / "conf"), "base", overrides, **CONFIG_LOADER_ARGS).typed


def write_input(folder, tables):
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet")
    return folder


def run(pipelines, input_dir, output_dir, **overrides):
    """Run comma-separated `pipelines` in this process, and return the catalog of the results."""
    bootstrap_project(ROOT)
    given = {"input_dir": str(input_dir), "output_dir": str(output_dir), **overrides}
    given.setdefault("compute", {"workers": 1})
    with KedroSession.create(ROOT, env="base", runtime_params=given) as session:
        session.run(pipeline_names=pipelines.split(","))
        return session.load_context().catalog


SMALL_MODELS = {
    "news_nlp": {"keywords": 60, "category_words": 10, "parsed_per_row": 1},
    "dnn": {"layers": [64, 64], "learning_rate": 0.003, "epochs": 8},
    "lstm": {"size": 8, "steps": 5, "epochs": 2},
    "graph": {"min_overlap": 50, "neighbours": 3},
    "ensemble": {"rounds": 60, "refit": "half_yearly"},
}
"""Every model, at a size that fits in a second or two."""

SPLIT = {"validation_start": "2021-01-01", "test_start": "2021-05-01"}
"""For a simulated market of 520 days from 2020. The second refit falls in the test period."""

MODEL_STAGES = (
    "ingestion,linking,price_features,news_nlp,model_training,correlation_graph,ensemble,evaluation"
)
