"""Untrained encoders of each supported family, small enough to train in a test."""

import json

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer, SentencePieceUnigramTokenizer

from tests.places import SAMPLE

FAMILIES = ("bert", "roberta", "xlm-roberta", "modernbert")
_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def _tokenizer(family):
    rows = map(json.loads, (SAMPLE / "train.jsonl").read_text().splitlines())
    lines = [" " + " ".join(sentence) for row in rows for sentence in row["sentences"]]
    if family == "bert":
        words = sorted({word for line in lines for word in line.lower().split()})
        symbols = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *words]
        return transformers.BertTokenizer(vocab={s: i for i, s in enumerate(symbols)})
    learner = SentencePieceUnigramTokenizer if family == "xlm-roberta" else ByteLevelBPETokenizer
    learned = learner()
    unknown = {"unk_token": "<unk>"} if family == "xlm-roberta" else {}
    learned.train_from_iterator(
        lines, vocab_size=500, special_tokens=list(_SPECIALS), show_progress=False, **unknown
    )
    roles = ("cls_token", "pad_token", "sep_token", "unk_token", "mask_token")
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=learned._tokenizer, **dict(zip(roles, _SPECIALS, strict=True))
    )


def make_encoder(family, folder, width=32, layers=2, positions=130):
    torch.manual_seed(0)
    tokenizer = _tokenizer(family)
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        hidden_size=width,
        intermediate_size=2 * width,
        num_hidden_layers=layers,
        num_attention_heads=max(2, width // 64),
        max_position_embeddings=positions,
        **dict.fromkeys(("bos_token_id", "cls_token_id"), 0),
        **dict.fromkeys(("eos_token_id", "sep_token_id"), 2),
        pad_token_id=1,
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
