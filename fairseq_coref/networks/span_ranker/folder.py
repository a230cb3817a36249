"""Make, save and load a span ranker. A frozen encoder is named, and not stored."""

from dataclasses import asdict, replace
from pathlib import Path

from torch import Tensor

from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.networks.encoder.pretrained import load_pretrained
from fairseq_coref.networks.model_folder import (
    ENCODER,
    ModelConfig,
    has_own_encoder,
    read_settings,
    write_config,
)
from fairseq_coref.networks.settings import SpanRankerSettings
from fairseq_coref.networks.span_ranker.network import SpanRanker
from fairseq_coref.networks.span_ranker.word_table import WordTable
from fairseq_coref.networks.weights import load_weights, save_weights


def new_span_ranker(table: WordTable, settings: SpanRankerSettings) -> SpanRanker:
    pretrained = load_pretrained(settings.encoder, settings.revision) if settings.encoder else None
    return SpanRanker(table, pretrained, settings)


def _stored_weights(network: SpanRanker) -> dict[str, Tensor]:
    state = network.state_dict()
    return {name: tensor for name, tensor in state.items() if ".transformer." not in name}


def save_span_ranker(network: SpanRanker, folder: Path) -> None:
    write_config(folder, ModelConfig("span_ranker", asdict(network.settings)))
    save_weights(folder, _stored_weights(network))
    network.words.table.save(folder)


def load_span_ranker(folder: Path, encoder: str | None = None) -> SpanRanker:
    """`encoder` says where its frozen encoder is now."""
    with reported_as_damaged(folder):
        settings = SpanRankerSettings(**read_settings(folder, "span_ranker"))
    if encoder and not settings.encoder:
        raise InputError(f"{folder}: has no encoder. Leave --encoder out.")
    if encoder or has_own_encoder(folder):
        settings = replace(settings, encoder=encoder or str((folder / ENCODER).resolve()))
    network = new_span_ranker(WordTable.load(folder), settings)
    load_weights(folder, network, _stored_weights(network))
    return network.eval()
