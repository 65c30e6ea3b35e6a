import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from cape_model import CapeError, Config, Resolver, read_image
from cape_model.config import DEFAULT_PARSER
from cape_model.datasets.manifest import read_manifest
from cape_model.models.paper.store import load_networks

WEIGHTS = "h2f/model.safetensors"


@pytest.fixture
def arguments(tiny_recipe, twins, tmp_path):
    def make(output, steps, *changes):
        options = ["--recipe", tiny_recipe, "--data", twins, "--output", tmp_path / output]
        more = [word for change in changes for word in ("--set", change)]
        return ["train", *map(str, options), "--line", "h2f", "--max-steps", str(steps), *more]

    return make


def serve(run, **settings):
    return Resolver(Config(checkpoint=str(run), ensemble="confidence_only", **settings))


def overlaps(resolver, manifest):
    return [
        resolver.resolve(read_image(row.image), row.sentence, row.gesture).referent.box.iou(
            row.true_box
        )
        for row in read_manifest(manifest)
    ]


@pytest.mark.parametrize("lines", ["h2f", "w2f", "both"])
def test_the_heatmap_alone_picks_between_identical_objects(trained_twins, twins, lines):
    assert min(overlaps(serve(trained_twins, detector={"lines": lines}), twins)) > 0.5


def test_eval_runs_a_checkpoint_and_the_other_rows_gesture_fails(cape, trained_twins, twins):
    def accuracy(keypoints):
        options = ["--checkpoint", trained_twins, "--ensemble", "confidence_only", "--json"]
        summary = json.loads(cape("eval", twins, "--keypoints", keypoints, *options))
        return summary["by_size"]["all"]["accuracy"]["0.5"]

    assert (accuracy("annotated"), accuracy("shuffled")) == (100, 0)


def test_both_lines_share_what_is_frozen_and_a_run_has_curves(trained_twins):
    h2f, w2f = load_networks(trained_twins)[0].values()
    assert h2f.text_encoder is w2f.text_encoder
    assert h2f.image_encoder is not w2f.image_encoder
    assert b"loss/box" in next(trained_twins.glob("w2f/*tfevents*")).read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        "network.heatmap=none",
        "network.heatmap=merged",
        "network.centre_head=false",
        "network.injection=input",
        "network.injection=feature",
        "network.heatmap_shape=cone",
        "network.freeze_text_encoder=false",
        "network.freeze_image_encoder=true",
        "network.prior_classes=5",
    ],
)
def test_each_ablation_trains_and_serves(cape, arguments, twins, tmp_path, change):
    cape(*arguments("run", 2, change))
    resolver, rows = serve(tmp_path / "run"), read_manifest(twins)
    answers = [resolver.resolve(read_image(r.image), r.sentence, r.gesture).referent for r in rows]
    assert (answers[0] == answers[1]) == (change == "network.heatmap=none")


@pytest.mark.slow
def test_the_full_paper_network_trains_and_infers(cape, twins, tmp_path):
    changes = [
        "start_from=null",
        "schedule.batch_size=1",
        "network.image_size=224",
        "schedule.workers=0",
    ]
    options = [word for change in changes for word in ("--set", change)]
    cape(
        "train",
        "--recipe=paper",
        "--data",
        twins,
        "--output",
        tmp_path,
        "--line=h2f",
        "--max-steps=1",
        *options,
    )
    [network] = load_networks(tmp_path)[0].values()
    assert len(network.image_encoder.body.layer3) == 23  # ResNet-101
    assert network.text_encoder.config.num_hidden_layers == 12
    assert (len(network.object_queries), len(network.gesture_queries)) == (15, 5)
    assert all(0 <= overlap <= 1 for overlap in overlaps(serve(tmp_path), twins))
    shutil.rmtree(tmp_path)  # Some GB.


KILLED_WHILE_SAVING = """
import os, signal
from cape_model.cli.main import main
from cape_model.runtime import checkpoint

def write(path, tensors, write=checkpoint.write_tensors):
    if tensors.get("step") == 4:  # That step's weights are written, and its state is not.
        os.kill(os.getpid(), signal.SIGKILL)
    write(path, tensors)

checkpoint.write_tensors = write
main()
"""


def test_a_killed_run_ends_with_the_weights_of_an_unbroken_one(cape, arguments, tmp_path):
    changes = ("network.dropout=0.1", "schedule.checkpoint_every=1", "augmentation.flip=true")
    changes += ("schedule.batch_size=1",)  # So that the run is killed in the middle of an epoch.
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, *arguments("killed", 7, *changes)]
    assert subprocess.run(command, timeout=600).returncode == -signal.SIGKILL
    assert load_file(tmp_path / "killed/h2f/training_state.safetensors")["step"] == 3
    assert serve(tmp_path / "killed", speed={"runtime": "eager"})
    cape(*arguments("killed", 7, *changes))
    cape(*arguments("unbroken", 7, *changes))
    killed, unbroken = (load_file(tmp_path / name / WEIGHTS) for name in ("killed", "unbroken"))
    torch.testing.assert_close(killed, unbroken, rtol=0, atol=0)


@pytest.mark.slow
def test_two_processes_train_as_one_that_accumulates(cape, arguments, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    local = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = [*torchrun, *local, "-m", "cape_model", *arguments("two", 3, "schedule.batch_size=1")]
    subprocess.run(
        [*command, "--device=cpu"],
        check=True,
        timeout=300,
        env={**os.environ, "GLOO_SOCKET_IFNAME": "lo"},
    )
    cape(*arguments("one", 3, "schedule.batch_size=1", "schedule.accumulation=2"))
    cape(*arguments("half", 3, "schedule.batch_size=1"))
    two, one, half = (
        load_file(tmp_path / n / WEIGHTS)["box_head.6.weight"] for n in ("two", "one", "half")
    )
    torch.testing.assert_close(two, one, atol=1e-4, rtol=0)
    assert (two - half).abs().max() > 1e-3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("network.width=64", "holds a run with network.width 32, not 64"),
        ("network.heatmap_shap=cone", "did you mean 'network.heatmap_shape'"),
        ("losses.box=-1", "'losses.box'"),
        ("network.heads", "expected NAME=VALUE"),
    ],
)
def test_a_bad_change_leaves_the_run_as_it_was(cape, arguments, trained_twins, change, cause):
    before = (trained_twins / WEIGHTS).read_bytes()
    with pytest.raises(SystemExit, match=cause):
        cape(*arguments(trained_twins, 300, change))
    assert (trained_twins / WEIGHTS).read_bytes() == before


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (WEIGHTS, b"\x10\0\0\0\0\0\0\0{", "model.safetensors: missing or damaged"),
        ("cape.json", b"{", "cape.json: damaged"),
        ("cape.json", b'{"format_version": 99, "kind": "x"}', "needs a newer release"),
        ("tokenizer.json", b"", "cannot load the trained model"),
    ],
)
def test_a_damaged_checkpoint_is_named(trained_twins, tmp_path, file, content, cause):
    shutil.copytree(trained_twins, tmp_path / "run")
    (tmp_path / "run" / file).write_bytes(content)
    with pytest.raises(CapeError, match=cause):
        serve(tmp_path / "run")


def test_a_hub_id_needs_no_other_download_than_the_parsers(trained_twins, twins, tmp_path):
    """A hub cache that holds only the checkpoint and the parser stands in for the hub."""
    encoder = Path(hf_hub_download(DEFAULT_PARSER, "config.json")).parents[2]
    (tmp_path / encoder.name).symlink_to(encoder)
    repository, commit = tmp_path / "models--lab--twins", "0" * 40
    shutil.copytree(trained_twins, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    command = [sys.executable, "-m", "cape_model", "eval", twins, "--keypoints=annotated", "--json"]
    offline = {**os.environ, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    output = subprocess.check_output([*command, "--checkpoint=lab/twins"], env=offline)
    assert json.loads(output)["by_size"]["all"]["accuracy"]["0.5"] == 100
