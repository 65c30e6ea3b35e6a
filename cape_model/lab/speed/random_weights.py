"""Full-size models with random weights, made with no download. They are as fast as real ones."""

import json
import string
from pathlib import Path

import open_clip
import safetensors.torch
import torch
import transformers as hub
from sentencepiece import SentencePieceTrainer
from tokenizers import Tokenizer, models, pre_tokenizers

from cape_model.core.keypoints import LINES
from cape_model.drawing.drawn_scene import OBJECT_SENTENCE
from cape_model.language import tags
from cape_model.language.head import SHIPPED, Head
from cape_model.models.household_names import THINGS
from cape_model.models.paper import store
from cape_model.models.paper.config import NetworkConfig
from cape_model.models.paper.encoders import Encoders
from cape_model.models.paper.model import CapeNetwork
from cape_model.runtime import checkpoint

_WORDS = OBJECT_SENTENCE.split()
_ROBERTA_BASE = {"model_type": "roberta", "vocab_size": 50265, "max_position_embeddings": 514}
_MINILM = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}


def pretrained_detector(folder: Path) -> dict[str, str]:
    """Save DETR-R50, OWL-ViT B/32 and MiniLM, and return the settings that name them."""
    hub.logging.disable_progress_bar()
    backbone = hub.TimmBackboneConfig(backbone="resnet50", out_indices=[1, 2, 3, 4])
    detr = hub.DetrForObjectDetection(hub.DetrConfig(backbone_config=backbone, num_labels=91))
    detr.save_pretrained(folder / "detr")

    letters = [letter + end for letter in string.ascii_lowercase for end in ("", "</w>")]
    pieces = ["!", *letters, "<|startoftext|>", "<|endoftext|>"]
    tokenizer = hub.CLIPTokenizer({piece: n for n, piece in enumerate(pieces)}, [], pad_token="!")
    hub.OwlViTForObjectDetection(hub.OwlViTConfig()).save_pretrained(folder / "owl")
    hub.OwlViTProcessor(hub.OwlViTImageProcessor(), tokenizer).save_pretrained(folder / "owl")

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS]
    hub.BertModel(hub.BertConfig(**_MINILM)).save_pretrained(folder / "minilm")
    hub.BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(folder / "minilm")
    names = {"model": "detr", "second_model": "owl", "embedding_model": "minilm"}
    return {f"detector.{setting}": str(folder / name) for setting, name in names.items()}


def paper_pair(folder: Path, config: NetworkConfig) -> str:
    """Save both lines' networks as a training run. The text encoder has RoBERTa-base's shape."""
    tokenizer = _word_tokenizer()
    for line in LINES:
        encoders = Encoders.blank(config, _ROBERTA_BASE, tokenizer)
        network = CapeNetwork(config, encoders, pretrained=False)
        own = store.line_tensors(network)
        checkpoint.write_tensors(store.line_folder(folder, line) / checkpoint.WEIGHTS, own)
    store.save_shared(folder, network, tokenizer, {})
    return str(folder)


def clip(folder: Path) -> str:
    """Save CLIP ViT-B/32."""
    shape = open_clip.get_model_config("ViT-B-32")
    folder.mkdir(parents=True)
    weights = open_clip.CLIP(**shape).state_dict()
    safetensors.torch.save_file(weights, folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": shape}))
    return str(folder)


def siglip(folder: Path, config: hub.SiglipConfig | None = None) -> str:
    """Save SigLIP 2 B/16, with a small vocabulary: its word table is never held in memory."""
    hub.SiglipModel(config or hub.SiglipConfig()).save_pretrained(folder)
    _write_pieces(folder / "tokenizer.model")
    return str(folder)


@torch.no_grad()
def parser(folder: Path) -> str:
    """Save the parser's encoder, with a head that takes any sentence for a request of one noun."""
    shape = hub.BertConfig(**_MINILM | {"num_hidden_layers": 12, "vocab_size": 100})
    hub.BertModel(shape, add_pooling_layer=False).save_pretrained(folder)
    _write_pieces(folder / "sentencepiece.bpe.model")
    head, words = Head(), len(tags.ROLES) + len(tags.PARTS)
    sure = [tags.ROLES.index("target"), len(tags.ROLES) + tags.PARTS.index("noun")]
    plain = [words, words + 2, words + 2 + len(tags.KINDS)]  # One object, and no name or verb.
    request = [tags.INTENTS.index("request"), len(tags.INTENTS)]  # In English.
    for member in head.members:
        member.get_parameter("sentence.bias")[request] = 20
        member.get_parameter("word.bias")[[*sure, *plain]] = 20
    head.save(folder / SHIPPED.name, {})
    return str(folder)


def text_encoder(folder: Path) -> str:
    """Save RoBERTa-base, to train the paper's networks with."""
    hub.AutoModel.from_config(hub.AutoConfig.for_model(**_ROBERTA_BASE)).save_pretrained(folder)
    hub.PreTrainedTokenizerFast(tokenizer_object=_word_tokenizer()).save_pretrained(folder)
    return str(folder)


def _word_tokenizer() -> Tokenizer:
    # Ids 0 and 1 are RoBERTa's start and padding.
    tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(["?", *_WORDS], 2)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer


def _write_pieces(path: Path) -> None:
    with path.open("wb") as file:
        SentencePieceTrainer.train(
            sentence_iterator=iter([*THINGS, *_WORDS]),
            model_writer=file,
            model_type="bpe",
            vocab_size=96,
            hard_vocab_limit=False,
            pad_id=3,
            minloglevel=2,
        )
