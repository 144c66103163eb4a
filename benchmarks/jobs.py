"""Times whole `kedro run` commands, with the peak memory of all their processes.

    python benchmarks/jobs.py INPUT_DIR VALIDATION_START TEST_START [CASE ...] [--peer COMMAND]

INPUT_DIR holds prices.parquet, market.parquet, companies.parquet and news. `--peer` is a command
to time in the same way, such as Qlib on the same folder. Each case starts with an empty cache,
except those that follow an earlier run by their nature. `stages` runs each stage in turn.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from stock_news.pipeline_registry import STAGES

ROOT = Path(__file__).parent.parent
ONE_FIT = "ensemble.targets=[excess_return],ensemble.refit=never"
CASES = ("registry", "sample", "prices_only", "one_target", "quick", "default", "morning")
OTHER_JOBS = ("audit", "studies", "intraday")


def measure(label, command, log):
    """Memory is the proportional set size, so that pages shared by workers count once."""
    started, peak = time.monotonic(), 0
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=ROOT, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
    if process.wait():
        sys.exit(f"{label} failed:\n{log.read_text()[-2000:]}")
    print(f"{label:<42}{time.monotonic() - started:7.1f} s{peak / 2**30:6.2f} GB", flush=True)


def variant(source, folder, without=()):
    """`source` as a folder of links, less some tables."""
    folder.mkdir(exist_ok=True)
    for path in source.iterdir():
        if path.stem not in without and not (folder / path.name).exists():
            (folder / path.name).symlink_to(path)
    return folder


def a_day_earlier(source, folder):
    variant(source, folder, without=("prices", "market", "news"))
    last = pd.read_parquet(source / "prices.parquet", columns=["date"])["date"].max()
    for name in ("prices.parquet", "market.parquet"):
        pd.read_parquet(source / name, filters=[("date", "<", last)]).to_parquet(folder / name)
    for path in [*source.glob("news.parquet"), *source.glob("news/*.parquet")]:
        copy = folder / path.relative_to(source)
        copy.parent.mkdir(exist_ok=True)
        early = [("published_at", "<", last.tz_localize("UTC"))]
        pd.read_parquet(path, filters=early).to_parquet(copy)
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input_dir", type=lambda path: Path(path).resolve())
    parser.add_argument("validation_start")
    parser.add_argument("test_start")
    parser.add_argument(
        "cases", nargs="*", default=CASES, help=", ".join([*CASES, "stages", *OTHER_JOBS])
    )
    parser.add_argument("--peer")
    parser.add_argument("--keep", type=Path, help="a folder in which outputs and logs stay")
    given = parser.parse_args()
    temporary = tempfile.TemporaryDirectory()
    scratch = (given.keep or Path(temporary.name)).resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    kedro = [sys.executable, "-m", "kedro"]
    split = f"split.validation_start={given.validation_start},split.test_start={given.test_start}"

    def run(label, job, output, *settings, folder=given.input_dir):
        where = [f"input_dir={folder}", split] if folder else []
        parameters = ",".join([f"output_dir={scratch / output}", *where, *settings])
        command = [*kedro, "run", "--pipelines", job, "--params", parameters]
        measure(label, command, scratch / f"{label}.log")

    if given.peer:
        measure("peer", shlex.split(given.peer), scratch / "peer.log")
    for case in given.cases:
        if case == "registry":
            measure("kedro registry list", [*kedro, "registry", "list"], scratch / "registry.log")
        elif case == "sample":
            run("the built-in sample", "__default__", case, folder=None)
        elif case == "prices_only":
            folder = variant(given.input_dir, scratch / "no_news", without=["news"])
            run("quick, no news, one target, one fit", "quick", case, ONE_FIT, folder=folder)
        elif case == "one_target":
            run("quick, one target, one fit", "quick", case, ONE_FIT)
            run(
                "the same again, one setting changed", "quick", case, ONE_FIT, "ensemble.rounds=199"
            )
        elif case in ("quick", *OTHER_JOBS):
            run(case, case, case)
        elif case == "stages":
            for stage in STAGES:
                run(stage, stage, case)
        elif case == "default":
            run("default", "__default__", case)
        elif case == "morning":
            earlier = a_day_earlier(given.input_dir, scratch / "yesterday")
            run("quick, a day earlier", "quick", case, folder=earlier)
            run("forecast, with one new day", "forecast", case)
            run("quick, with one new day", "quick", case)
        else:
            parser.error(f"there is no case {case}")


if __name__ == "__main__":
    main()
