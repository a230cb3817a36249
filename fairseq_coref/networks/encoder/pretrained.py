"""Load a Hugging Face encoder and its tokenizer. transformers is slow, so it is imported late."""

import contextlib
import logging
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.core.hub import reported_as_dropped, without_telemetry
from fairseq_coref.networks.model_folder import ENCODER

logger = logging.getLogger(__name__)


class Pretrained(NamedTuple):
    model: Any
    tokenizer: Any
    revision: str | None  # the hub commit; None for a folder


@without_telemetry()
def load_pretrained(
    name: str, revision: str | None = None, weights: bool = True, layers: int = 0
) -> Pretrained:
    """`weights=False` builds the architecture alone, for weights that are stored elsewhere.

    With `layers`, those above that many are left out.
    """
    import transformers
    from transformers.utils import cached_file, extract_commit_hash

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        if Path(name).is_dir():
            return _load(name, None, weights, layers)
        if revision:
            # A pinned revision cannot change, so once it is cached the hub need not be asked.
            with contextlib.suppress(OSError, ValueError):
                return _load(name, revision, weights, layers, local_files_only=True)
            logger.info("Fetching the encoder %s, on first use only.", name)
        with reported_as_dropped(name):
            pinned = extract_commit_hash(cached_file(name, "config.json", revision=revision), None)
            return _load(name, pinned or revision, weights, layers)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder {name!r}: {str(error).splitlines()[0].rstrip('.')}. It must "
            "be a BERT-like model on the Hugging Face hub, or in a folder. With no network, give "
            "its folder with --encoder, or copy a model here that `fairseq-coref export` wrote."
        ) from None


def load_architecture(model: Path) -> Pretrained:
    """The encoder of a model folder, without the weights, which are stored with all the others."""
    with reported_as_damaged(model):
        (model / ENCODER).stat()
    return load_pretrained(str((model / ENCODER).resolve()), weights=False)


def include_encoder(model: Path, name: str, revision: str | None, layers: int) -> None:
    """Put an encoder that a model folder only names into it."""
    bare = load_pretrained(name, revision, layers=layers)
    bare.model.save_pretrained(model / ENCODER)
    bare.tokenizer.save_pretrained(model / ENCODER)


def _load(
    name: str, revision: str | None, weights: bool, layers: int, **options: Any
) -> Pretrained:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    options |= {"revision": revision, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **options)
    if config.is_encoder_decoder:
        raise ValueError(f"{config.model_type} is not an encoder")
    if layers:
        _keep_lowest(layers, config)
    # Dropout inside attention rules out the fused kernel on a CPU.
    for setting in ("attention_probs_dropout_prob", "attention_dropout"):
        if hasattr(config, setting):
            setattr(config, setting, 0.0)
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise ValueError("its tokenizer lacks a start, end or padding token")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer's files are missing")
    if weights:
        # AutoModel looks for adapters on the hub even when told to use local files only.
        options["adapter_kwargs"] = {"local_files_only": options.get("local_files_only", False)}
        model = AutoModel.from_pretrained(name, config=config, dtype="float32", **options)
    else:
        model = AutoModel.from_config(config, dtype="float32")
    if getattr(model, "pooler", None) is not None:
        model.pooler = None  # never used, and random where the checkpoint has none
    return Pretrained(model, tokenizer, revision)


def _keep_lowest(layers: int, config: Any) -> None:
    if layers > config.num_hidden_layers:
        raise InputError(
            f"--encoder-layers is {layers}, and {config.name_or_path} has only "
            f"{config.num_hidden_layers}."
        )
    config.num_hidden_layers = layers
    if getattr(config, "layer_types", None):  # ModernBERT names each layer's kind of attention
        config.layer_types = config.layer_types[:layers]
