"""Fills a new network from a DETR, or from an MDETR or Touch-Line checkpoint file."""

import argparse
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PosixPath

import torch
from torch import Tensor
from transformers import DetrForObjectDetection

from cape_model.core.errors import CapeError
from cape_model.models.paper.model import CapeNetwork
from cape_model.runtime.hub import model_source
from cape_model.runtime.loading import loading

_log = logging.getLogger(__name__)

# Their names to ours, as regular expressions that are applied in order.
_FROM_DETR = [
    (r"^model\.backbone\.(conv_encoder\.)?model\.", "image_encoder.body."),
    (r"^model\.input_projection\.", "image_projection."),
    (r"^model\.query_position_embeddings\.weight", "object_queries"),
    (r"^model\.decoder\.layernorm\.", "transformer.norm."),
    (r"^model\.(\w+)\.layers\.", r"transformer.\1."),
    (r"\.self_attn_layer_norm\.", ".own.norm."),
    (r"\.encoder_attn_layer_norm\.", ".cross.norm."),
    (r"\.final_layer_norm\.", ".feedforward.norm."),
    (r"\.self_attn\.", ".own.heads."),
    (r"\.encoder_attn\.", ".cross.heads."),
    (r"\.o_proj\.", ".out_proj."),
    (r"\.(mlp\.)?fc1\.", ".feedforward.expand."),
    (r"\.(mlp\.)?fc2\.", ".feedforward.reduce."),
    (r"^class_labels_classifier\.", "prior.classes."),
    *((rf"^bbox_predictor\.layers\.{n}\.", f"box_head.{3 * n}.") for n in range(3)),
]
_PERCEPTRONS = {
    "bbox_embed": "box_head",
    "eye_embed": "keypoint_head.origin",
    "fingertip_embed": "keypoint_head.fingertip",
    "unified_arm_class_embed": "arm_head",
}
_FROM_MDETR = [
    (r"^module\.", ""),
    (r"^backbone\.0\.body\.", "image_encoder.body."),
    (r"^transformer\.text_encoder\.", "text_encoder."),
    (r"^transformer\.resizer\.fc\.", "text_projection.0."),
    (r"^transformer\.resizer\.layer_norm\.", "text_projection.1."),
    (r"^input_proj\.", "image_projection."),
    (r"^query_embed\.weight", "queries"),
    (r"^transformer\.decoder\.norm\.", "transformer.norm."),
    (r"^transformer\.(\w+)\.layers\.", r"transformer.\1."),
    (r"\.norm1\.", ".own.norm."),
    (r"\.norm3\.", ".cross.norm."),
    (r"\.norm[24]\.", ".feedforward.norm."),
    (r"\.self_attn\.", ".own.heads."),
    (r"\.cross_attn_image\.", ".cross.heads."),
    (r"\.linear1\.", ".feedforward.expand."),
    (r"\.linear2\.", ".feedforward.reduce."),
    (r"^class_embed\.", "token_head."),
    (r"^contrastive_align_projection_image\.", "query_alignment."),
    (r"^contrastive_align_projection_text\.", "token_alignment."),
    *(
        (rf"^{theirs}\.layers\.{n}\.", f"{ours}.{3 * n}.")
        for theirs, ours in _PERCEPTRONS.items()
        for n in range(3)
    ),
]


@dataclass(frozen=True)
class LoadReport:
    """What the starting weights left open."""

    unfilled: list[str]
    """Our tensors that the source had nothing of the right shape for."""
    unused: list[str]
    """The source's tensors that have no place here."""


def load_starting_weights(network: CapeNetwork, source: str) -> LoadReport:
    """Fill the network from a `.pth` file, or from a DETR's hub id or folder."""
    is_file = source.endswith((".pth", ".pt")) or Path(source).expanduser().is_file()
    tensors = _read_mdetr(Path(source).expanduser(), network) if is_file else _read_detr(source)
    own = network.state_dict()
    fitted = {}
    for name in own.keys() & tensors.keys():
        tensor, shape = tensors[name], own[name].shape
        if name == "object_queries":
            tensor = tensor[: shape[0]]
        elif name == "image_encoder.body.conv1.weight" and shape[1] == 4:
            tensor = torch.cat([tensor, torch.zeros_like(tensor[:, :1])], dim=1)  # For the heatmap.
        if tensor.shape == shape:
            fitted[name] = tensor
    if not any(name.startswith("transformer.") for name in fitted):
        raise CapeError(f"{source}: holds no transformer of this network's shape")
    if any(name.startswith("image_encoder.") for name in own.keys() - fitted.keys()):
        raise CapeError(f"{source}: its backbone is no {network.config.image_encoder}")
    if any(name.startswith("keypoint_head.") for name in tensors.keys() - fitted.keys()):
        _log.warning("%s: its gesture heads are unused; set network.touch_line_heads=true", source)
    network.load_state_dict(fitted, strict=False)
    return LoadReport(sorted(own.keys() - fitted.keys()), sorted(tensors.keys() - fitted.keys()))


def _read_detr(name: str) -> dict[str, Tensor]:
    with loading("DETR", name):
        tensors = _renamed(
            DetrForObjectDetection.from_pretrained(model_source(name)).state_dict(), _FROM_DETR
        )
    for query in [key for key in tensors if ".q_proj." in key]:  # PyTorch keeps the three as one.
        parts = [tensors.pop(query.replace("q_proj", f"{part}_proj")) for part in "qkv"]
        tensors[query.replace("q_proj.", "in_proj_")] = torch.cat(parts)
    return tensors


def _read_mdetr(path: Path, network: CapeNetwork) -> dict[str, Tensor]:
    # The file holds the training's arguments too. Nothing else in it may be an object.
    with (
        loading("MDETR", str(path)),
        torch.serialization.safe_globals([argparse.Namespace, PosixPath]),
    ):
        saved = torch.load(path, map_location="cpu", weights_only=True)
        tensors = _renamed(saved.get("model_ema") or saved.get("model") or saved, _FROM_MDETR)
    if (queries := tensors.pop("queries", None)) is not None:
        objects, gestures = len(network.object_queries), len(network.gesture_queries)
        tensors["object_queries"] = queries[:objects]
        # Touch-Line has few queries, and each of them gives both a box and a line.
        start = max(min(objects, len(queries) - gestures), 0)
        tensors["gesture_queries"] = queries[start : start + gestures]
    return tensors


def _renamed(tensors: Mapping[str, Tensor], rules: Sequence[tuple[str, str]]) -> dict[str, Tensor]:
    renamed = {}
    for name, tensor in tensors.items():
        for pattern, replacement in rules:
            name = re.sub(pattern, replacement, name)
        renamed[name] = tensor
    return renamed
