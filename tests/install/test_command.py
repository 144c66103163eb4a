"""The command in a folder of its own. check_wheel.sh runs it from an installed wheel."""

import subprocess
import sys


def stock_news(folder, *arguments):
    command = [sys.executable, "-m", "stock_news", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_it_runs_on_the_sample_and_writes_here_even_inside_another_kedro_project(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.kedro]\n")
    (tmp_path / "here").mkdir()
    result = stock_news(tmp_path / "here", "--pipelines", "ingestion", "--params", "output_dir=out")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "here/out/02_intermediate/prices.parquet").exists()
    assert {path.name for path in tmp_path.iterdir()} == {"pyproject.toml", "here"}


def test_a_written_conf_keeps_the_users_edits_and_is_used(tmp_path):
    (tmp_path / "conf/local").mkdir(parents=True)
    (tmp_path / "conf/local/parameters.yml").write_text("sead: 1\n")
    assert stock_news(tmp_path, "--write-conf").returncode == 0
    assert (tmp_path / "data/01_raw/sample/prices.parquet").exists()
    result = stock_news(tmp_path)
    assert result.returncode == 1
    assert result.stderr.strip() == "Error: There is no parameter sead. Did you mean seed?"
