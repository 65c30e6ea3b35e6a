import gc
import logging
import os
import subprocess
import sys
import time
import weakref
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from torch import nn

from cape_model import read_image
from cape_model.config import DetectorConfig, SpeedConfig
from cape_model.core.geometry import pairwise_iou
from cape_model.models.detr import Detr
from cape_model.models.owl import Owl
from cape_model.runtime import export_cache, exported
from cape_model.runtime.base import Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.interruption import giving_way

CPU = torch.device("cpu")


class Small(nn.Module):
    def __init__(self, seed=0, layers=1):
        super().__init__()
        torch.manual_seed(seed)
        self.first = nn.Conv2d(3, 64, 3)
        self.rest = nn.Sequential(*(nn.Conv2d(64, 64, 3) for _ in range(layers)))

    def forward(self, pixels):
        return (self.rest(self.first(pixels)),)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CAPE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def check(module):
    runner, pixels = Runtime(CPU).image_network(Blueprint.of(module)), torch.rand(1, 3, 20, 31)
    torch.testing.assert_close(runner(pixels), module(pixels), atol=1e-4, rtol=0)
    return runner


def test_an_export_is_made_once_for_its_weights_and_again_if_damaged(cache):
    assert not isinstance(check(Small()), nn.Module)
    [export] = cache.glob("openvino/*/model.bin")
    made = export.stat().st_mtime_ns
    check(Small())
    assert export.stat().st_mtime_ns == made
    check(Small(seed=1))
    assert len(list(cache.glob("openvino/*"))) == 2
    export.write_bytes(b"cut short")
    check(Small())
    assert export.stat().st_size > 1000


def test_a_second_start_neither_makes_nor_compiles_the_network(cache, monkeypatch):
    pixels = torch.rand(1, 3, 20, 31)
    [expected] = Runtime(CPU).image_network(Blueprint("Small", "first", Small))(pixels)
    monkeypatch.setattr(exported.openvino.Core, "compile_model", None)
    [again] = Runtime(CPU).image_network(Blueprint("Small", "first", None))(pixels)
    assert torch.equal(again, expected)


@pytest.mark.parametrize("kept_share", [0, 0.5, 0.999])
def test_a_plan_that_was_cut_short_is_made_again(cache, kept_share):
    check(Small())
    [plan] = cache.glob("openvino/*/*.plan")
    size = plan.stat().st_size
    os.truncate(plan, int(kept_share * size))
    check(Small())
    assert plan.stat().st_size == size


def test_other_sizes_still_run_after_one_is_fixed(cache):
    module, runtime = Small(), Runtime(CPU)
    runner = runtime.image_network(Blueprint.of(module))
    with runtime.fixing_shapes():
        runner(torch.rand(1, 3, 16, 16))
    for pixels in (torch.rand(1, 3, side, 16) for side in (16, 24, 16, 9)):
        torch.testing.assert_close(runner(pixels), module(pixels), atol=1e-4, rtol=0)


def test_half_the_memory_gives_nearly_the_same_result():
    layer, x = nn.TransformerEncoderLayer(32, 2, 256).eval(), torch.rand(5, 32)
    expected, before = layer(x), sum(p.nbytes for p in layer.parameters())
    for _ in range(2):
        Runtime(CPU).compact(layer)
    torch.testing.assert_close(layer(x), expected, atol=2e-3, rtol=0)
    assert sum(p.nbytes for p in layer.parameters()) < 0.65 * before


def test_a_cache_that_cannot_be_written_only_costs_time(cache, caplog):
    cache.write_text("a file, where the folder should be")
    assert not isinstance(check(Small()), nn.Module)
    assert "Cannot keep the export" in caplog.text


def test_a_network_that_cannot_be_exported_runs_as_it_is(cache, caplog):
    class Odd(Small):
        def forward(self, pixels):
            return (torch.special.zeta(self.first(pixels).abs() + 2, 1),)

    assert isinstance(check(Odd()), nn.Module)
    assert "Odd runs in PyTorch" in caplog.text
    assert logging.root.isEnabledFor(logging.WARNING)


def test_a_run_gives_way_and_the_next_one_is_whole(cache):
    module, finished = Small(layers=12), []
    runner = Runtime(CPU).image_network(Blueprint.of(module))
    with giving_way(lambda: True):
        finished.append(runner(torch.rand(1, 3, 400, 400)))
    assert not finished
    pixels = torch.rand(1, 3, 40, 40)
    torch.testing.assert_close(runner(pixels), module(pixels), atol=1e-4, rtol=0)


def test_openvino_starts_with_no_telemetry():
    program = "import sys, cape_model.runtime.exported; from openvino.tools.ovc import convert_impl"
    program += "; assert convert_impl.tm.__name__.endswith('telemetry_stub')"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_detr_in_int8_finds_the_objects_of_eager_pytorch(data):
    fast, eager = (
        Detr(DetectorConfig().model, 400, Runtime(CPU, SpeedConfig(runtime=runtime)))
        for runtime in ("auto", "eager")
    )
    overlaps = []
    for path in sorted((data / "coco_indoor/images").iterdir())[:4]:
        ours, theirs = (detr.propose(read_image(path)) for detr in (fast, eager))
        for box, chances in zip(theirs.boxes_xyxy, theirs.probabilities, strict=True):
            if chances.max() > 0.9:
                alike = ours.boxes_xyxy[ours.probabilities[:, chances.argmax()] > 0.5]
                overlaps.append(pairwise_iou(box, alike).max(initial=0))
    assert len(overlaps) > 10
    assert np.median(overlaps) > 0.93
    assert np.mean(np.array(overlaps) > 0.7) > 0.9


def test_owl_in_int8_scores_things_as_eager_pytorch_does(data, caplog):
    fast, eager = (
        Owl(DetectorConfig().second_model, Runtime(CPU, SpeedConfig(runtime=runtime)))
        for runtime in ("auto", "eager")
    )
    assert "slower" not in caplog.text
    for path in sorted((data / "coco_indoor/images").iterdir())[:2]:
        ours, theirs = (owl.look(read_image(path)) for owl in (fast, eager))
        seen = theirs.thing_fit > 0.1
        assert seen.any()
        assert np.median(np.abs(np.log(ours.thing_fit / theirs.thing_fit))[seen]) < 0.15
        assert np.median(pairwise_iou(ours.boxes_xyxy, theirs.boxes_xyxy).diagonal()[seen]) > 0.93


def test_an_embedding_in_half_gives_single_precision_rows():
    table, tokens = nn.Embedding(100, 8), torch.tensor([3, 99])
    expected = table(tokens)
    for _ in range(2):
        Runtime(CPU).compact(table)
    torch.testing.assert_close(table(tokens), expected, atol=2e-3, rtol=0)
    assert table.weight.dtype == torch.half


def test_a_short_transformer_in_int8_gives_nearly_the_same_at_any_length(cache):
    class Layers(nn.Sequential):
        def forward(self, tokens):
            return (super().forward(tokens),)

    torch.manual_seed(0)
    module = Layers(nn.Linear(128, 256), nn.GELU(), nn.Linear(256, 128))
    runner = Runtime(CPU).short_transformer(
        Blueprint.of(module), torch.rand(1, 7, 128), free_axes=[1]
    )
    if runner is None:
        pytest.skip("this CPU is no x86")
    for tokens in (torch.randn(1, length, 128) for length in (3, 40)):
        torch.testing.assert_close(runner(tokens), module(tokens), atol=0.02, rtol=0)
    [export] = cache.glob("openvino/*/model.bin")
    assert export.stat().st_size < 0.3 * sum(p.nbytes for p in module.parameters())


@pytest.mark.parametrize("lacks_vnni", [False, True])
def test_a_long_transformer_in_int8_bears_a_token_far_above_the_others(
    cache, monkeypatch, lacks_vnni
):
    class Tower(nn.Module):
        def __init__(self):
            super().__init__()
            torch.manual_seed(0)
            layers = nn.Sequential(nn.Linear(64, 256), nn.GELU(), nn.Linear(256, 64))
            self.encoder = nn.ModuleDict({"layers": layers})

        def forward(self, tokens):
            return (self.encoder.layers(tokens),)

    if lacks_vnni:
        monkeypatch.setattr("cape_model.runtime.base._has_vnni", lambda: False)
    plain, (sample, tokens) = Tower(), torch.randn(2, 1, 50, 64)
    tokens[0, 0] *= 100
    blueprint = Blueprint("Tower", "seed 0", Tower)
    runner = Runtime(CPU).transformer(blueprint, (1, 50, 64), lambda: [sample], int8=True)
    assert not isinstance(runner, nn.Module)
    assert torch.cosine_similarity(runner(tokens)[0], plain(tokens)[0], dim=-1).min() > 0.999


def test_a_word_table_on_disk_gives_the_same_rows():
    table, tokens = nn.Embedding(20_000, 8), torch.tensor([3, 19_999])
    expected = table(tokens)
    torch.testing.assert_close(Runtime(CPU).compact(table)(tokens), expected, atol=2e-3, rtol=0)


@pytest.mark.parametrize("is_fixing", [False, True])
def test_a_network_that_cannot_be_compiled_runs_in_pytorch(cache, monkeypatch, caplog, is_fixing):
    def refuse(*_):
        raise RuntimeError("no kernel for this CPU")

    monkeypatch.setattr(exported.openvino.Core, "compile_model", refuse)
    module, runtime, pixels = Small(), Runtime(CPU), torch.rand(1, 3, 20, 31)
    runners = [
        runtime.image_network(Blueprint.of(module)),
        runtime.short_transformer(Blueprint.of(module), pixels, free_axes=[]),
    ]
    runners = list(filter(None, runners))  # Only x86 has a way for the second.
    with runtime.fixing_shapes() if is_fixing else nullcontext():
        for runner in runners * 2:
            torch.testing.assert_close(runner(pixels), module(pixels), atol=0, rtol=0)
    assert caplog.text.count("Small runs in PyTorch, and slower: no kernel") == len(runners)


def test_pytorchs_weights_are_let_go_once_the_export_has_run(cache):
    runner = check(module := Small())
    left = weakref.ref(module)
    del module
    gc.collect()
    assert left() is None and runner(torch.rand(1, 3, 9, 9))


def test_old_exports_are_removed_but_none_that_is_recent_or_in_use(cache, monkeypatch):
    def age(folder, days):
        os.utime(folder, (time.time() - days * 24 * 3600,) * 2)

    running = check(Small())
    [in_use] = cache.glob("openvino/*")
    for name, days in {"old": 40, "killed": 40, "last_week": 7, "today": 0.5}.items():
        (folder := cache / "openvino" / name).mkdir()
        (folder / ("export" if name == "killed" else "model.bin")).write_bytes(b"weights")
        age(folder, days)
    age(in_use, 90)
    check(Small(seed=1))
    names = {folder.name for folder in cache.glob("openvino/*")}
    assert len(names) == 4 and names > {in_use.name, "last_week", "today"}

    del running
    gc.collect()
    monkeypatch.setattr(export_cache, "_MOST_BYTES", 1)
    export_cache.remove_old_exports(cache / "openvino")
    assert names - {folder.name for folder in cache.glob("openvino/*")} == {
        in_use.name,
        "last_week",
    }


def test_rounded_weights_run_in_openvino_with_avx2_alone(cache):
    program = """
import torch
from cape_model.runtime import base, blueprint
base._has_vnni = lambda: False
class Wide(torch.nn.Sequential):
    def forward(self, words):
        return (super().forward(words),)
module, words = Wide(torch.nn.Linear(128, 128)), torch.rand(1, 7, 128)
exact = module(words)
runtime = base.Runtime(torch.device("cpu"))
runner = runtime.short_transformer(blueprint.Blueprint.of(module), words, free_axes=[1])
torch.testing.assert_close(runner(words), exact, atol=0.01, rtol=0)
"""
    older = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    ended = subprocess.run([sys.executable, "-c", program], env=older, capture_output=True)
    assert ended.returncode == 0 and b"runs in PyTorch" not in ended.stderr, ended.stderr


def test_a_network_that_waited_may_fall_back_as_it_is_warmed_up(cache, monkeypatch):
    def fail(*_):
        raise RuntimeError("no kernel")

    stored = nn.Parameter(torch.rand(9, 4))

    class Table(nn.Embedding):
        def __init__(self):
            super().__init__(9, 4)
            self.weight = stored
            self.positions = nn.Buffer(torch.arange(3))

        def forward(self, ids):
            return (super().forward(ids) + super().forward(self.positions),)

    runtime, ids = Runtime(CPU), torch.zeros(1, 3, dtype=torch.long)
    blueprint = Blueprint("Table", "1", Table)
    runner = runtime.short_transformer(blueprint, ids, free_axes=[1], can_wait=True)
    monkeypatch.setattr(type(runner), "_run", fail)
    with runtime.fixing_shapes(), torch.inference_mode():
        assert runner(ids)[0].shape == (1, 3, 4)
