"""``python -m stock_news.simulation FOLDER``: write a simulated input folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from stock_news.datasets.atomic import atomic_write
from stock_news.errors import UserError
from stock_news.simulation import simulate_market


def _market_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, default in reversed((simulate_market.__kwdefaults__ or {}).items()):
        flag = "--" + name.replace("_", "-")
        option = click.option(flag, default=default, is_flag=default is False, show_default=True)
        command = option(command)
    return command


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@_market_options
def main(folder: Path, **options: Any) -> None:
    """Write a simulated market into FOLDER, which must be new or empty.

    --effect is the move after typical news, in daily standard deviations; 0 plants nothing.
    """
    if folder.exists() and any(folder.iterdir()):
        raise click.ClickException(f"{folder} already holds files. Name a new or empty folder.")
    try:
        tables = simulate_market(**options)
    except (UserError, ValueError) as error:
        raise click.ClickException(str(error)) from error
    for name, table in tables.items():
        with atomic_write(folder / f"{name}.parquet") as draft:
            table.to_parquet(draft, index=False, compression="zstd")
        click.echo(f"{name}: {len(table):,} rows")


if __name__ == "__main__":
    main()
