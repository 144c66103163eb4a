"""The `stock-news` command: `kedro run` in any folder, with or without a `conf/` there."""

import os
import shutil
from pathlib import Path
from typing import Any

import click

from stock_news.datasets.atomic import atomic_write
from stock_news.errors import UserError

_PACKAGE = Path(__file__).parent
# A wheel carries its own conf/ and sample. An editable install has those of its checkout.
BUILT_IN = _PACKAGE / "built_in" if (_PACKAGE / "built_in").is_dir() else _PACKAGE.parents[1]
SAMPLE = Path("data/01_raw/sample")


def main() -> None:
    """Run a pipeline in the current folder.

    Settings come from ./conf where there is one. Otherwise they are the built-in ones, and the
    input is a simulated market unless you give --params input_dir=FOLDER.
    """
    # Kedro reads both variables as it is imported.
    os.environ["KEDRO_DISABLE_TELEMETRY"] = "1"
    if not Path("conf/logging.yml").exists():
        os.environ.setdefault("KEDRO_LOGGING_CONFIG", str(BUILT_IN / "conf/logging.yml"))
    from stock_news.cli import run

    write_conf = click.Option(
        ["--write-conf"], is_flag=True, help="Write conf/ and the sample here to edit, and stop."
    )
    command = click.Command(
        "stock-news",
        callback=_run,
        params=[write_conf, *run.params],
        help=main.__doc__,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    click.version_option(package_name="stock_news")(command)(prog_name="stock-news")


def _run(write_conf: bool, **options: Any) -> None:
    from kedro.framework.project import configure_project, settings
    from kedro.framework.session import KedroSession
    from kedro.utils import is_kedro_project

    from stock_news.cli import run

    class SessionHere(KedroSession):
        """Kedro would read and write in any Kedro project that it finds above this folder."""

        def __init__(self, **arguments: Any) -> None:
            arguments["project_path"] = Path.cwd()
            super().__init__(**arguments)

    if write_conf:
        _write_conf()
        return
    if not options["conf_source"] and not Path("conf/base/catalog.yml").exists():
        if Path("conf").exists():
            raise click.ClickException(
                "The conf folder here lacks base/catalog.yml. Run `stock-news --write-conf` to "
                "add what is missing, or work in another folder."
            )
        options["conf_source"] = str(BUILT_IN / "conf")
        options["params"] = {"input_dir": str(BUILT_IN / SAMPLE), **options["params"]}
    configure_project("stock_news")
    settings.set("SESSION_CLASS", SessionHere)
    if not is_kedro_project(Path.cwd()):  # Kedro-Viz would warn that it has nowhere to write.
        plugins = [*settings.DISABLE_HOOKS_FOR_PLUGINS, "kedro-viz"]
        settings.set("DISABLE_HOOKS_FOR_PLUGINS", plugins)
    assert run.callback
    run.callback(**options)


def _write_conf() -> None:
    """Copy the built-in settings, and the sample that they name. Files already here stay."""
    sources = [*(BUILT_IN / "conf").rglob("*.yml"), *(BUILT_IN / SAMPLE).iterdir()]
    try:
        Path("conf/local").mkdir(parents=True, exist_ok=True)
        for source in sources:
            target = source.relative_to(BUILT_IN)
            if not (target.exists() or target.is_relative_to("conf/local")):
                with atomic_write(target) as draft:
                    shutil.copyfile(source, draft)
    except (OSError, UserError) as error:
        raise click.ClickException(f"Could not write conf/ here: {error}") from error
    click.echo("Wrote conf/. Put your changes in conf/local/parameters.yml, then run stock-news.")


if __name__ == "__main__":
    main()
