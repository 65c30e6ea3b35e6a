"""The files of a run of the dual detectors.

cape.json  tokenizer.json  frozen.safetensors   what both lines share
h2f/model.safetensors  w2f/model.safetensors    one or both
"""

from pathlib import Path
from typing import Any

from tokenizers import Tokenizer
from torch import Tensor

from cape_model.core.errors import CapeError
from cape_model.core.files import write_atomically
from cape_model.core.keypoints import LINES, Line
from cape_model.models.paper.config import NetworkConfig
from cape_model.models.paper.encoders import Encoders
from cape_model.models.paper.model import CapeNetwork
from cape_model.runtime import checkpoint
from cape_model.runtime.loading import loading

KIND = "dual_detectors"
_TOKENIZER, _FROZEN = "tokenizer.json", "frozen.safetensors"


def line_folder(run: Path, line: Line) -> Path:
    """Where one line's weights and training state are."""
    return run / line.name.lower()


def line_tensors(network: CapeNetwork) -> dict[str, Tensor]:
    """Return what a line's own file holds: all that is not frozen."""
    frozen = network.frozen_prefixes()
    return {name: t for name, t in network.state_dict().items() if not name.startswith(frozen)}


def save_shared(
    run: Path, network: CapeNetwork, tokenizer: Tokenizer, training: dict[str, Any]
) -> None:
    """Write all but the lines' own weights. The description comes last, and marks them whole."""
    frozen = network.frozen_prefixes()
    shared = {name: t for name, t in network.state_dict().items() if name.startswith(frozen)}
    checkpoint.write_tensors(run / _FROZEN, shared)
    write_atomically(run / _TOKENIZER, tokenizer.to_str().encode())
    text_config = network.text_encoder.config.to_diff_dict()
    content = {
        "network": network.config.model_dump(),
        "text_config": text_config,
        "training": training,
    }
    checkpoint.write_description(run, KIND, content)


def load_networks(
    run: Path, lines: tuple[Line, ...] = LINES
) -> tuple[dict[Line, CapeNetwork], Tokenizer]:
    """Load those of `lines` that the run has trained, with one copy of what is frozen."""
    description = checkpoint.read_description(run, KIND)
    files = {line: line_folder(run, line) / checkpoint.WEIGHTS for line in lines}
    files = {line: file for line, file in files.items() if file.exists()}
    if not files:
        wanted = " or ".join(f"{line.name.lower()}/{checkpoint.WEIGHTS}" for line in lines)
        raise CapeError(f"{run}: holds no {wanted}")
    shared = checkpoint.read_tensors(run / _FROZEN)
    own = {line: checkpoint.read_tensors(file) for line, file in files.items()}

    networks: dict[Line, CapeNetwork] = {}
    with loading("trained", str(run)):
        config = NetworkConfig.model_validate(description["network"])
        tokenizer = Tokenizer.from_file(str(run / _TOKENIZER))
        for line, tensors in own.items():
            encoders = Encoders.blank(config, description["text_config"], tokenizer)
            network = CapeNetwork(config, encoders, pretrained=False)
            network.load_state_dict(shared | tensors)
            first = next(iter(networks.values()), network)
            for name in (prefix.rstrip(".") for prefix in network.frozen_prefixes()):
                setattr(network, name, getattr(first, name))
            networks[line] = network.eval()
    return networks, tokenizer
