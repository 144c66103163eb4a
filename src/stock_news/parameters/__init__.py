"""Every parameter, typed, and checked as a whole before any node runs."""

import difflib
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from stock_news.errors import UserError
from stock_news.parameters import core, papers
from stock_news.parameters.audit import AuditParameters
from stock_news.parameters.backtest import BacktestParameters
from stock_news.parameters.download import DownloadParameters
from stock_news.parameters.ensemble import EnsembleParameters
from stock_news.parameters.evaluation import EvaluationParameters
from stock_news.parameters.input import InputParameters
from stock_news.parameters.intraday import IntradayParameters
from stock_news.parameters.report import ReportParameters
from stock_news.parameters.studies import StudiesParameters

Folder = Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]


class Parameters(core.Section):
    input_dir: Folder
    output_dir: Folder
    seed: Annotated[NonNegativeInt, Field(lt=2**31)]
    clock: core.ClockParameters
    split: core.SplitParameters
    compute: core.ComputeParameters
    input: InputParameters
    price_features: papers.PriceFeaturesParameters
    news_nlp: papers.NewsNlpParameters
    dnn: papers.DnnParameters
    lstm: papers.LstmParameters
    svr: papers.SvrParameters
    graph: papers.GraphParameters
    ensemble: EnsembleParameters
    forecast: core.ForecastParameters
    evaluation: EvaluationParameters
    backtest: BacktestParameters
    report: ReportParameters
    audit: AuditParameters
    studies: StudiesParameters
    intraday: IntradayParameters
    download: DownloadParameters


def check_parameters(raw: dict[str, Any]) -> Parameters:
    """Type the merged configuration, or say what is wrong with it."""
    try:
        return Parameters.model_validate(raw)
    except ValidationError as error:
        problems = dict(_explain(problem) for problem in error.errors())
        raise UserError(" ".join(problems.values())) from None


def _explain(problem: Any) -> tuple[str, str]:
    known = list(_keys(Parameters))
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        value = problem["input"]
        while isinstance(value, dict) and value:
            name, value = next(iter(value.items()))
            key += f".{name}"
        nearest = difflib.get_close_matches(key, known, n=1, cutoff=0)[0]
        return key, f"There is no parameter {key}. Did you mean {nearest}?"
    key = max((name for name in known if f"{key}.".startswith(f"{name}.")), key=len, default=key)
    if problem["type"] == "missing":
        return key, f"Parameter {key} is not set. Give it a value, as conf/base does."
    reason = problem["msg"].removeprefix("Value error, ")
    return key, f"Parameter {key} cannot be {problem['input']!r}: {reason}."


def _keys(model: type[BaseModel]) -> Iterator[str]:
    for name, item in model.model_fields.items():
        yield name
        if isinstance(item.annotation, type) and issubclass(item.annotation, BaseModel):
            yield from (f"{name}.{inner}" for inner in _keys(item.annotation))
