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


def register_pipelines() -> dict[str, Pipeline]:
    stages = {
        "ingestion": ingestion.create_pipeline(),
        "linking": linking.create_pipeline(),
        "price_features": price_features.create_pipeline(),
        "news_nlp": news_nlp.create_pipeline(),
        "model_training": model_training.create_pipeline(),
        "correlation_graph": correlation_graph.create_pipeline(),
        "ensemble": ensemble.create_pipeline(),
        "evaluation": evaluation.create_pipeline(),
        "backtest": backtest.create_pipeline(),
        "reporting": reporting.create_pipeline(),
    }
    every_stage = Pipeline(stages.values())
    next_day = forecast.create_pipeline()
    parsing = every_stage.only_nodes_with_tags("parse")

    def with_all_it_needs(job: Pipeline) -> Pipeline:
        needed = job.inputs() & every_stage.all_outputs()
        return job + every_stage.to_outputs(*needed) if needed else job

    papers = ("price_features", "news_nlp", "model_training", "correlation_graph")
    quick = Pipeline(stage for name, stage in stages.items() if name not in papers)
    quick += every_stage.only_nodes_with_tags(QUICK)
    return stages | {
        "__default__": every_stage + next_day,
        "quick": quick + next_day,
        "forecast": forecast.create_job(stages["ingestion"] + stages["linking"]),
        "audit": with_all_it_needs(
            audit.create_pipeline(every_stage.to_outputs("predictions") - parsing)
        ),
        "studies": with_all_it_needs(studies.create_pipeline()),
        **{
            name: with_all_it_needs(studies.create_pipeline().only_nodes_with_tags(name))
            for name in studies.STUDIES
        },
        "intraday": with_all_it_needs(intraday.create_pipeline()),
        "download": download.create_pipeline(),
    }
