"""Load a Hugging Face encoder and its tokenizer."""

from pathlib import Path
from typing import Any, NamedTuple

import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import cached_file, extract_commit_hash

from fairseq_coref.errors import InputError


class Pretrained(NamedTuple):
    model: Any
    tokenizer: Any
    revision: str | None  # the hub commit; None for a folder


def load_pretrained(name: str, revision: str | None = None, weights: bool = True) -> Pretrained:
    """`weights=False` builds the architecture alone, for weights that are stored elsewhere."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        if Path(name).is_dir():
            revision = None
        else:
            revision = extract_commit_hash(
                cached_file(name, "config.json", revision=revision), None
            )
        options = {"revision": revision, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(name, **options)
        if config.is_encoder_decoder:
            raise ValueError(f"{config.model_type} is not an encoder")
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
            model = AutoModel.from_pretrained(name, config=config, dtype="float32", **options)
        else:
            model = AutoModel.from_config(config, dtype="float32")
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder {name!r}: {str(error).splitlines()[0]} Give --encoder the "
            "Hugging Face name of a BERT-like model or, with no network, a folder that holds one."
        ) from None
    if getattr(model, "pooler", None) is not None:
        model.pooler = None  # never used, and random where the checkpoint has none
    return Pretrained(model, tokenizer, revision)
