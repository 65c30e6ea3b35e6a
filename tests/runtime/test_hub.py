"""Loading through the hub's own client, from a hub on localhost into a cache of the test's own."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import safetensors.torch
import torch
from huggingface_hub import constants, hf_hub_download

from cape_model import CapeError, Config, build
from cape_model.models import dino_patches
from cape_model.models.paper.config import NetworkConfig
from cape_model.runtime import hub
from cape_model.runtime.loading import loading
from tests.runtime.fake_hub import as_the_hub

FIRST, LATER = "1" * 40, "2" * 40
FILES = {
    revision: {
        "model.safetensors": safetensors.torch.save({"weight": torch.full((500,), value)}),
        "vocab.txt": b"cup\nbowl\n",
    }
    for revision, value in ((FIRST, 1.0), (LATER, 2.0))
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    state = SimpleNamespace(main=FIRST, asked=[], is_up=True)

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            if not state.is_up or "/resolve/" not in self.path:
                return self.send_error(403)
            revision, name = self.path.replace("main", state.main).split("/")[-2:]
            content = FILES[revision][name]
            self.send_response(200)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content if self.command == "GET" else b"")

        do_HEAD = do_GET

    with as_the_hub(HTTPServer(("127.0.0.1", 0), Hub), monkeypatch, tmp_path / "hub"):
        sizes = {name: len(content) for name, content in FILES[FIRST].items()}
        monkeypatch.setitem(hub.PINNED, "lab/pinned", {"revision": FIRST, "bytes": sizes})
        yield state


def load(name, downloads="if_missing"):
    def read():
        with loading("test", name):
            weights = safetensors.torch.load_file(hub.model_file(name, "model.safetensors"))
            return float(weights["weight"].mean())

    return hub.cache_first(read, downloads)


def test_every_default_model_is_pinned():
    config = Config()
    names = {config.detector.model, config.detector.second_model, config.detector.embedding_model}
    names |= {config.parser_model, config.scorer.model, config.space.mask_model}
    names.add(dino_patches.MODEL)
    assert names | {NetworkConfig().text_encoder} <= hub.PINNED.keys()


def test_a_pinned_model_stays_as_it_is_and_another_is_updated(server):
    assert load("lab/other") == 1
    server.main = LATER
    assert (load("lab/pinned"), load("lab/pinned", "always")) == (1, 1)
    assert (load("lab/other"), load("lab/other", "always")) == (1, 2)


def test_a_cache_that_was_filled_from_the_main_branch_loads_without_the_hub(server):
    for name in FILES[FIRST]:
        hf_hub_download("lab/pinned", name)
    server.asked.clear()
    assert load("lab/pinned", "never") == load("lab/pinned") == 1
    assert server.asked == []


@pytest.mark.parametrize("downloads", ["if_missing", "always"])
@pytest.mark.parametrize(
    ("name", "file", "has_links"),
    [
        ("lab/pinned", "model.safetensors", True),
        ("lab/pinned", "model.safetensors", False),
        ("lab/pinned", "vocab.txt", True),
        ("lab/other", "model.safetensors", True),
    ],
)
def test_a_truncated_file_is_named_or_mended(server, monkeypatch, name, file, has_links, downloads):
    load(name)
    if not has_links:
        copy = shutil.copytree(constants.HF_HUB_CACHE, constants.HF_HUB_CACHE + "_copy")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", copy)
    path = Path(hub.cached_snapshot(name), file)
    path.write_bytes(FILES[FIRST][file][:-5])
    with pytest.raises(CapeError, match=f"{path} is damaged"):
        load(name, "never")
    assert load(name, downloads) == 1
    assert path.read_bytes() == FILES[FIRST][file]


def test_a_download_that_fails_names_the_file(server):
    load("lab/pinned")
    (path := hub.cached_snapshot("lab/pinned") / "model.safetensors").write_bytes(b"")
    server.is_up = False
    with pytest.raises(CapeError, match=f"cannot download {path}"):
        load("lab/pinned")


def test_one_threads_ban_on_downloads_is_not_anothers(server):
    with ThreadPoolExecutor(1) as other:
        assert hub.cache_first(lambda: other.submit(load, "lab/pinned").result(), "never") == 1


def test_a_folders_version_changes_with_its_weights(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "model.safetensors").write_bytes(FILES[FIRST]["model.safetensors"])
    os.utime(tmp_path / "model.safetensors", (0, 0))
    before = hub.version_of(str(tmp_path))
    assert hub.version_of(str(tmp_path)) == before
    (tmp_path / "model.safetensors").write_bytes(FILES[LATER]["model.safetensors"])
    assert hub.version_of(str(tmp_path)) != before


def test_clip_is_not_fetched_for_a_column_of_a_table(server):
    assert build.load_clip(None) is None
    assert server.asked == []
