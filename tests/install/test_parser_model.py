import hashlib
import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from kedro.io import DataCatalog

from stock_news.datasets import parser_model
from stock_news.datasets.parser_model import MODEL, PACKAGE, ParserModelDataset
from stock_news.errors import UserError
from tests.support import ROOT


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """Both routes pointed at a local server that has a tiny wheel, and no conda package."""
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{PACKAGE}/{MODEL}/parser/model", "weights")
    (tmp_path / "model.whl").write_bytes(wheel.getvalue())
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    conda, makers = parser_model._routes()
    routes = [
        conda._replace(url=f"{url}/missing.conda"),
        makers._replace(
            url=f"{url}/model.whl", sha256=hashlib.sha256(wheel.getvalue()).hexdigest()
        ),
    ]
    monkeypatch.setattr(parser_model, "_routes", lambda: routes)
    monkeypatch.setattr(parser_model, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(parser_model.importlib.util, "find_spec", lambda name: None)
    yield tmp_path
    server.shutdown()
    server.server_close()


def test_the_model_is_fetched_on_first_call_and_then_cached(releases):
    entries = yaml.safe_load((ROOT / "conf/base/catalog_parser.yml").read_text())
    obtain = DataCatalog.from_config(entries).load("parser_model")
    assert not (releases / "cache").exists()
    assert (obtain() / "parser/model").read_text() == "weights"
    (releases / "model.whl").unlink()
    assert list((releases / "cache").iterdir()) == [obtain()]


def test_an_emptied_cache_folder_is_filled_again(releases):
    (releases / "cache" / MODEL / "parser").mkdir(parents=True)
    assert (ParserModelDataset().load()() / "parser/model").is_file()


def test_an_altered_archive_is_refused_and_both_causes_are_named(releases):
    (releases / "model.whl").write_bytes(b"something else")
    with pytest.raises(UserError, match=r"conda-forge: 404.*releases: .*checksum.*run again"):
        ParserModelDataset().load()()
    assert not (releases / "cache").exists()
