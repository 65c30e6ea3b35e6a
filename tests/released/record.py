"""Writes `data/`. It imports the modules of release 0.1.0, and runs only on that: see README.md."""

import io
import json
import os
import shutil
import sys
import tempfile
import time
import typing
from contextlib import closing, redirect_stdout
from pathlib import Path

import interface
import numpy as np
import rclpy
import weights
from cape_model.drawn_scene import BOTTLES, draw_scene
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from cape_model import Config, load_config
from cape_model.cli.main import app
from cape_model.config import bounds, settings
from cape_model.replay import output
from cape_ros.demo.client import Client
from cape_ros.demo.processes import NODES, NodeProcesses
from tests import bags

TINY = {
    **{"image_encoder": "test_resnet", "heatmap_encoder": "test_resnet", "text_encoder": "text"},
    **{"image_size": 64, "heatmap_size": 64, "sigma": 6, "width": 32, "heads": 2},
    **{"feedforward_width": 64, "encoder_layers": 1, "decoder_layers": 2},
    **{"object_queries": 2, "gesture_queries": 2},
}
PAPER_RUNS = {
    "tuned": {},
    "frozen": {"freeze_image_encoder": True, "freeze_text_encoder": True, "prior_classes": 5},
    "input": {"injection": "input", "heatmap_shape": "cone", "centre_head": False},
    "feature": {"injection": "feature", "heatmap": "merged"},
}
DBNET_RUNS = {
    "max": {"pooling": "max"},
    "align": {"pooling": "align", "pool_size": 6, "normalise_regions": True},
}


def cape(*arguments):
    with redirect_stdout(io.StringIO()) as printed:
        app(list(map(str, arguments)), standalone_mode=False)
    return printed.getvalue()


def write(path, content):
    Path(path).write_text(json.dumps(content, indent=1) + "\n")


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def record_interface(scratch):
    def accepted(field):
        choices = typing.get_args(field.annotation)
        return bounds(field) or [
            c for choice in choices for c in typing.get_args(choice) or [choice]
        ]

    for path in interface.CHECKOUT.glob("config/*.yaml"):
        shutil.copy(path, ".")
    rclpy.init()
    with (
        (scratch / "log").open("w") as log,
        NodeProcesses("released", {}, log) as nodes,
        closing(Client("released", nodes.check, Config())) as client,
    ):
        client.wait_until_ready()
        time.sleep(5)  # For the rest of discovery.
        offers = {name: interface.node_offers(client, name) for name in NODES}
    described = {
        "nodes": offers,
        "settings": {
            name: {"default": value, "accepts": accepted(field)}
            for name, value, field in settings(load_config("default.yaml"))
        },
    }
    lines = (
        f' "{part}": {{\n'
        + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in items.items())
        + "\n }"
        for part, items in described.items()
    )
    Path("interface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_scene(scratch):
    Image.fromarray(draw_scene(1)).save("photo.jpg", quality=80)
    photo = {"image": "photo.jpg", "sentence": "that bottle", "box": BOTTLES[1], "group": "room"}
    arm = {"eye": [200, 130], "elbow": [300, 210], "wrist": [370, 215], "fingertip": [410, 225]}
    rows = [photo | {"target": "bottle"} | arm, photo | {"sentence": "that zebra", "box": None}]
    write_rows("manifest.jsonl", rows)
    cape("eval", "manifest.jsonl", "--predictions", "eval.jsonl")
    cape("eval", "manifest.jsonl", "--predictions", "eval_no_gesture.jsonl", "--keypoints=none")
    compared = cape("compare", "eval.jsonl", "eval_no_gesture.jsonl", "--json")
    write("compared.json", json.loads(compared))

    depth = np.full((54, 96), 3000, np.uint16)
    depth[:, :48] = 2600
    image = {"width": 96, "height": 54, "step": 192, "encoding": "16UC1"}
    image["data"] = depth.view(np.uint8).ravel()
    info = {"width": 960, "height": 540, "k": np.array([900, 0, 480, 0, 900, 270, 0, 0, 1.0])}
    info |= {"d": np.zeros(5), "r": np.eye(3).ravel(), "p": np.zeros(12)}
    events = bags.episode(1)
    for at, _, _, frame in list(events):
        header = {"header": frame["header"]}
        events.append((at, "/camera/aligned_depth", "sensor_msgs/msg/Image", image | header))
        events.append((at, "/camera/camera_info", "sensor_msgs/msg/CameraInfo", info | header))
    labels = [
        {"time": 1.2, "sentence": "that bottle", "box": BOTTLES[1], "position": [0.93, 0.37, 3]},
        {"time": 2.4, "sentence": "the bottle", "box": BOTTLES[3]},
        {"time": 3.6, "sentence": "thanks", "box": None},
        {"time": 9.0, "sentence": "die grüne Flasche", "box": BOTTLES[0]},
    ]
    write_rows("labels.jsonl", labels)
    events += [bags.said(label["time"], label["sentence"]) for label in labels]
    bag = bags.write_bag(scratch / "bag", events)
    draw = output.draw_answer
    output.draw_answer = lambda *arguments: draw(*arguments)[::30, ::30]
    cape(
        "replay",
        bag,
        "--labels=labels.jsonl",
        "--output=answers",
        "--depth-topic=/camera/aligned_depth",
    )
    options = ["--recorded", "--labels=labels.jsonl", "--predictions=replay.jsonl", "--json"]
    write("replay_summary.json", json.loads(cape("replay", "answers", *options)))


def train(run, recipe, *more):
    schedule = {"epochs": 10, "batch_size": 2, "precision": "no"}
    write(f"{run}.yaml", recipe | {"schedule": schedule})
    cape("train", f"--recipe={run}.yaml", f"--output={run}", "--max-steps=2", "--device=cpu", *more)
    for curves in Path(run).rglob("*tfevents*"):
        curves.unlink()
    weights.strip(Path(run))


def record_paper(scratch):
    words = ["<s>", "<pad>", "</s>", "<unk>", "that", "box"]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained("text")
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": 6}
    RobertaModel(RobertaConfig(**shape, intermediate_size=8)).save_pretrained("text")
    weights.strip(Path("text"))
    Path("text").rename(scratch / "text")
    weights.filled(scratch / "text", Path("text"))

    Image.fromarray(weights.IMAGE).save("image.png")
    row = {"image": "image.png", "sentence": "that box", **weights.GESTURE.to_json()}
    write_rows("rows.jsonl", [row | {"box": [x, 50, x + 40, 90]} for x in (8, 12)])
    for run, changes in PAPER_RUNS.items():
        recipe = {"start_from": None, "validation_share": 0, "network": TINY | changes}
        train(run, recipe, "--data=rows.jsonl")
        write(
            f"{run}/outputs.json", weights.paper_outputs(weights.filled(Path(run), scratch / run))
        )
    Path("text/model.safetensors").unlink()


def record_dbnet(scratch):
    places = {"red box": [8, 8, 56, 56], "green box": [60, 30, 120, 90]}
    for number in range(4):
        Image.fromarray(weights.IMAGE + number).save(f"{number}.png")
    rows = [
        {"image": f"{number}.png", "sentence": "that one", "target": name, "box": box}
        for number in range(4)
        for name, box in places.items()
    ]
    write_rows("rows.jsonl", rows)
    write_rows(
        "boxes.jsonl", [{"image": f"{n}.png", "boxes": [*places.values()]} for n in range(4)]
    )
    for run, changes in DBNET_RUNS.items():
        network = {"backbone": "test_resnet", "image_size": 128, "text_width": 8} | changes
        recipe = {"base": "dbnet-small", "pretrained": False, "network": network}
        recipe |= {"test_share": 0, "validation_share": 0.5}
        train(run, recipe, "--data=rows.jsonl", "--proposals=boxes.jsonl")
        filled = weights.filled(Path(run), scratch / run)
        write(f"{run}/outputs.json", weights.dbnet_outputs(filled, scratch / "tuned"))


def main(data):
    with tempfile.TemporaryDirectory() as name:
        steps = {"paper": record_paper, "dbnet": record_dbnet, "scene": record_scene}
        for folder, record in (steps | {".": record_interface}).items():
            (data / folder).mkdir(parents=True, exist_ok=True)
            os.chdir(data / folder)  # So that no file holds a path of this machine.
            record(Path(name))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
