"""spaCy's English parser model, obtained on first use. Run this module to obtain it beforehand."""

import hashlib
import importlib.util
import logging
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from kedro.io import AbstractDataset, DatasetError
from platformdirs import user_cache_path

from stock_news.errors import UserError

logger = logging.getLogger(__name__)

PACKAGE = "en_core_web_sm"
MODEL = f"{PACKAGE}-3.8.0"


class Route(NamedTuple):
    """One published archive of the model."""

    name: str
    url: str
    sha256: str
    unpack: Callable[[Path, Path], object]


class ParserModelDataset(AbstractDataset[None, Callable[[], Path]]):
    """Loads as a function, so that a run that parses nothing downloads nothing."""

    def __init__(self, metadata: dict[str, Any] | None = None) -> None:
        self.metadata = metadata

    def load(self) -> Callable[[], Path]:
        """Return a function that gives the folder to pass to ``spacy.load``."""
        return parser_model_folder

    def save(self, data: None) -> None:
        """Refuse: the model is read-only."""
        raise DatasetError("The parser model is read-only.")

    def _describe(self) -> dict[str, Any]:
        return {"model": MODEL}


def parser_model_folder() -> Path:
    """Return the installed model, or else the user's cached copy, downloaded if missing."""
    spec = importlib.util.find_spec(PACKAGE)
    cached = user_cache_path("stock_news") / MODEL
    installed = [Path(spec.origin).parent / MODEL] if spec and spec.origin else []
    for folder in [*installed, cached]:
        if _holds_model(folder):
            return folder

    failures = []
    for route in _routes():
        logger.info("Downloading the parser model %s (13 MB, once) from %s", MODEL, route.name)
        try:
            _obtain(route, cached)
            return cached
        except OSError as error:
            failures.append(f"{route.name}: {error}")
    raise UserError(
        f"Could not obtain spaCy's parser model {MODEL} ({'; '.join(failures)}). Check the network "
        f"and run again, or install the {MODEL} wheel from spaCy's releases into this environment. "
        "The `quick` pipeline needs no parser."
    )


def _holds_model(folder: Path) -> bool:
    return (folder / "parser" / "model").is_file()


def _routes() -> list[Route]:
    """List conda-forge first: networks that admit only package registries still reach it."""
    from rattler import Channel
    from rattler.package_streaming import extract
    from spacy.about import __download_url__ as releases

    return [
        Route(
            "conda-forge",
            f"{Channel('conda-forge').base_url}noarch/spacy-model-{MODEL}-pyhd8ed1ab_0.conda",
            "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
            extract,
        ),
        Route(
            "spaCy's releases",
            f"{releases}/{MODEL}/{MODEL}-py3-none-any.whl",
            "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
            lambda archive, folder: shutil.unpack_archive(archive, folder, "zip"),
        ),
    ]


def _obtain(route: Route, target: Path) -> None:
    """Download, verify and unpack beside ``target``, then move the whole folder into place."""
    import requests

    reply = requests.get(route.url, timeout=60)
    reply.raise_for_status()
    if hashlib.sha256(reply.content).hexdigest() != route.sha256:
        raise OSError("the download does not match its checksum")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        archive, unpacked = Path(name, Path(route.url).name), Path(name, "unpacked")
        archive.write_bytes(reply.content)
        route.unpack(archive, unpacked)
        if not _holds_model(target):  # Another run may have finished first.
            shutil.rmtree(target, ignore_errors=True)
            next(unpacked.rglob(f"{PACKAGE}/{MODEL}")).rename(target)


if __name__ == "__main__":
    try:
        sys.stdout.write(f"Parser model: {parser_model_folder()}\n")
    except UserError as error:
        sys.exit(str(error))
