"""A model with part of its word table, from a hub on localhost into a cache of the test's own."""

import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy

from cape_model import CapeError
from cape_model.runtime import hub, short_model
from cape_model.runtime.short_model import BLOCK, WEIGHTS
from cape_model.runtime.word_table import WordTable
from tests.runtime.fake_hub import as_the_hub

NAME, REVISION = "lab/words", "3" * 40
RANDOM = np.random.default_rng(0)
TENSORS = {
    name: RANDOM.random(shape, np.float32)
    for name, shape in {"before": 700, "table": (3 * BLOCK + 5, 4), "then": (30, 50)}.items()
}
FILES = {WEIGHTS: safetensors.numpy.save(TENSORS, {"format": "pt"}), "config.json": b"{}"}
COMMON, NAMED, RARE, LAST = 7, BLOCK + 1, 2 * BLOCK + 9, 3 * BLOCK + 4


@pytest.fixture
def server(tmp_path, monkeypatch):
    state = SimpleNamespace(sent=[], answers_left=10**6, has_ranges=True)

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            state.answers_left -= 1
            if state.answers_left < 0 or "/resolve/" not in self.path:
                return self.send_error(403)
            content = FILES[self.path.rpartition("/")[2]]
            wanted = state.has_ranges and self.headers.get("Range")
            if wanted:
                first, last = map(int, wanted.removeprefix("bytes=").split("-"))
                content = content[first : last + 1]
            self.send_response(206 if wanted else 200)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command == "GET":
                state.sent.append(len(content))
                self.wfile.write(content)

        do_HEAD = do_GET

    with as_the_hub(ThreadingHTTPServer(("127.0.0.1", 0), Hub), monkeypatch, tmp_path / "hub"):
        monkeypatch.setattr(short_model, "_PIECE", 1000)
        sizes = {name: len(content) for name, content in FILES.items()}
        monkeypatch.setitem(hub.PINNED, NAME, {"revision": REVISION, "bytes": sizes})
        yield state


def download(blocks=(0,)):
    short_model.download(NAME, "table", blocks, lambda _: [COMMON, NAMED])


def table(downloads="if_missing"):
    path = short_model.folder_of(NAME) / WEIGHTS
    return hub.cache_first(lambda: WordTable(str(path), "table"), downloads)


def assert_whole():
    assert short_model.is_ready(NAME)
    found = safetensors.numpy.load_file(short_model.folder_of(NAME) / WEIGHTS)
    np.testing.assert_equal(found, TENSORS | {"table": TENSORS["table"][:1]})
    np.testing.assert_equal(table("never").rows([NAMED, COMMON]), TENSORS["table"][[NAMED, COMMON]])


def test_only_the_named_rows_come_and_the_rest_of_the_model_is_exact(server):
    download()
    assert sum(server.sent) < 0.4 * len(FILES[WEIGHTS])
    assert_whole()


def test_a_rare_word_brings_its_whole_block_once(server):
    download()
    server.sent.clear()
    for _ in range(2):
        np.testing.assert_equal(table().rows([RARE, LAST]), TENSORS["table"][[RARE, LAST]])
    assert sorted(server.sent) == [5 * 16, BLOCK * 16]


@pytest.mark.parametrize(("downloads", "tries"), [("never", 0), ("if_missing", 1)])
def test_with_no_network_a_rare_word_is_known_to_be_lacking(server, caplog, downloads, tries):
    download()
    server.answers_left, words = 0, table(downloads)
    assert words.has([COMMON, NAMED]) and not words.has([COMMON, RARE])
    with pytest.raises(CapeError, match="`cape download` fetches it"):
        words.rows([RARE])
    assert -server.answers_left == tries
    assert caplog.text.count("lacks rare words") == 1
    server.answers_left = 1000
    download(range(4))
    assert words.has([RARE, LAST])


@pytest.mark.parametrize("answers", [1, 4, 8, 14])
def test_a_broken_download_goes_on_where_it_was(server, answers):
    server.answers_left = answers
    with pytest.raises(Exception, match=r"403|Forbidden|Force download"):
        download()
    assert not short_model.is_ready(NAME)
    server.answers_left = 1000
    download()
    assert_whole()
    assert server.sent.count(1000) == 8  # Two whole pieces before the table, and six after it.


@pytest.mark.parametrize("file", [WEIGHTS, "config.json", "origin.json", f"rows/0-{BLOCK}.bin"])
def test_a_file_that_was_cut_short_is_mended(server, file):
    download()
    path = short_model.folder_of(NAME) / file
    path.write_bytes((whole := path.read_bytes())[:-1])
    download()
    assert path.read_bytes() == whole
    assert_whole()


def test_a_server_that_gives_only_whole_files_is_told_apart(server):
    server.has_ranges = False
    with pytest.raises(short_model.NoRangesError):
        download()
