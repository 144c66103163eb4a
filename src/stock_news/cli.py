"""`kedro run`, ending in one short message where the input or the settings are at fault."""

import copy
import gc
import os
from typing import Any

import click
from kedro.framework.cli.project import run as kedro_run

from stock_news.errors import UserError


def _run(**options: Any) -> Any:
    assert kedro_run.callback
    try:
        return kedro_run.callback(**options)
    except Exception as error:
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, UserError):  # Kedro wraps some errors
            cause = cause.__cause__
        if cause is None or os.environ.get("STOCK_NEWS_TRACEBACK"):
            raise
        click.echo(f"Error: {cause}", err=True)
        raise SystemExit(1) from None
    finally:
        gc.freeze()  # spares the exiting interpreter a search of every object for garbage


run = copy.copy(kedro_run)
run.callback = _run
cli = click.Group("stock_news", commands={"run": run})
