"""Our use of CUDA graphs, against a stand-in that has PyTorch's two rules. It needs no GPU."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest
import torch
from torch import nn

from cape_model.runtime import cuda_graphs
from cape_model.runtime.loading import return_memory

pytestmark = pytest.mark.filterwarnings("ignore:.*CUDA is not available")


class Stream:
    device = "cpu"

    def __init__(self):
        self.workspace = object()

    def wait_stream(self, other):
        pass


class Graph:
    """Dropping one frees the workspace of the stream that it was captured on."""

    stream = None

    def replay(self):
        assert self.stream and self.workspace is self.stream.workspace, "illegal memory access"

    def reset(self):
        if self.stream:
            self.stream.workspace, self.stream = object(), None

    __del__ = reset


@pytest.fixture(autouse=True)
def captured(monkeypatch):
    pool, default = itertools.cycle([Stream() for _ in range(32)]), Stream()
    capturing, streams = threading.Lock(), []

    @contextmanager
    def capture(graph, stream=default, **_):
        assert capturing.acquire(blocking=False), "a second capture"
        graph.stream, graph.workspace = stream, stream.workspace
        streams.append(stream)
        time.sleep(0.002)
        yield
        capturing.release()

    parts = {"Stream": pool.__next__, "CUDAGraph": Graph, "graph": capture}
    parts |= dict.fromkeys(["device", "stream", "synchronize"], nullcontext)
    for name, part in (parts | {"current_stream": lambda: default}).items():
        monkeypatch.setattr(torch.cuda, name, part)
    monkeypatch.setattr(cuda_graphs, "_graphs", {}, raising=False)
    return streams


class Double(nn.Linear):
    def forward(self, x):
        return (2 * x,)


def network():
    return cuda_graphs.Graphed(Double(1, 1))


def test_a_graph_outlives_the_others(captured):
    lasting, busy = network(), network()
    lasting(torch.ones(1))
    for size in range(1, 80):  # Each takes the place of an earlier size's graph.
        for _ in range(5):
            busy(torch.ones(size))
        lasting(torch.ones(1))
    assert len(captured) == 80
    del busy
    return_memory()
    lasting(torch.ones(1))
    assert len(cuda_graphs._graphs) == 1


def test_threads_capture_one_at_a_time(captured):
    networks = [network() for _ in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda one: [one(torch.ones(size)) for size in (1, 2)], networks))
    assert len(captured) == 16


def test_with_no_stream_left_a_network_runs_without_a_graph(caplog):
    networks = [network() for _ in range(33)]
    assert [one(torch.ones(1))[0].item() for one in networks] == [2] * 33
    assert caplog.text.count("runs without CUDA graphs") == 1
