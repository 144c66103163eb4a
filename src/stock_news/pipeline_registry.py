"""The pipelines that can be run by name: disjoint stages, and jobs that run alone."""

from kedro.pipeline import Pipeline

from stock_news.pipelines.audit import pipeline as audit
from stock_news.pipelines.backtest import pipeline as backtest
from stock_news.pipelines.correlation_graph import pipeline as correlation_graph
from stock_news.pipelines.download import pipeline as download
from stock_news.pipelines.ensemble import pipeline as ensemble
from stock_news.pipelines.evaluation import pipeline as evaluation
from stock_news.pipelines.forecast import pipeline as forecast
from stock_news.pipelines.ingestion import pipeline as ingestion
from stock_news.pipelines.intraday import pipeline as intraday
from stock_news.pipelines.linking import pipeline as linking
from stock_news.pipelines.model_training import pipeline as model_training
from stock_news.pipelines.news_nlp import pipeline as news_nlp
from stock_news.pipelines.price_features import pipeline as price_features
from stock_news.pipelines.reporting import pipeline as reporting
from stock_news.pipelines.studies import pipeline as studies
from stock_news.pipelines.wiring import QUICK

STAGES = {
    "ingestion": ingestion,
    "linking": linking,
    "price_features": price_features,
    "news_nlp": news_nlp,
    "model_training": model_training,
    "correlation_graph": correlation_graph,
    "ensemble": ensemble,
    "evaluation": evaluation,
    "backtest": backtest,
    "reporting": reporting,
}
_PAPERS_ONLY = ("price_features", "news_nlp", "model_training", "correlation_graph")


def register_pipelines() -> dict[str, Pipeline]:
    stages = {name: _grouped(name, stage.create_pipeline()) for name, stage in STAGES.items()}
    every_stage = Pipeline(stages.values())

    def with_all_it_needs(name: str, job: Pipeline) -> Pipeline:
        needed = job.inputs() & every_stage.all_outputs()
        return _grouped(name, job) + every_stage.to_outputs(*needed)

    next_day = forecast.create_pipeline()
    quick = Pipeline(stage for name, stage in stages.items() if name not in _PAPERS_ONLY)
    audited = every_stage.to_outputs("predictions") - every_stage.only_nodes_with_tags("parse")
    papers = studies.create_pipeline()
    jobs = {
        "__default__": every_stage + next_day,
        "quick": quick + every_stage.only_nodes_with_tags(QUICK) + next_day,
        "forecast": forecast.create_job(ingestion.create_pipeline() + linking.create_pipeline()),
        "audit": with_all_it_needs("audit", audit.create_pipeline(audited)),
        "studies": with_all_it_needs("studies", papers),
        "intraday": with_all_it_needs("intraday", intraday.create_pipeline()),
        "download": download.create_pipeline(),
    }
    for name in studies.STUDIES:
        jobs[name] = with_all_it_needs("studies", papers.only_nodes_with_tags(name))
    return stages | jobs


def _grouped(name: str, pipeline: Pipeline) -> Pipeline:
    """The nodes under one namespace, which `kedro viz` folds into one box."""
    return Pipeline(pipeline, namespace=name, prefix_datasets_with_namespace=False)
