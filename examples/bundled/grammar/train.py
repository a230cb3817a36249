"""Train the bundled tagger and parser. Run it again to go on from the last stage that ended.

python examples/bundled/grammar/train.py CORPORA OUT [SHARE]

A teacher over roberta-base learns GUM's trees and parses raw text, and a small student learns from
both. OUT/grammar is what is bundled. A SHARE below 1 shortens every stage.
"""

import json
import pickle
import random
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save_file
from texts import sentences as raw_sentences
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from treebank import Sentence, read_treebank
from variation import varied

from fairseq_coref.core.document import Document, Word
from fairseq_coref.networks.devices import has_bf16
from fairseq_coref.networks.encoder.fast import FastEncoder
from fairseq_coref.networks.encoder.pretrained import load_pretrained
from fairseq_coref.networks.encoder.reader import EncoderReader
from fairseq_coref.networks.grammar.network import PADDING, Analysis, GrammarNetwork, like_lengths
from fairseq_coref.networks.grammar.spelling import features_of

ENCODER = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
DEPTH, MIXED = 8, 5  # syntax lies in the middle layers
STUDENT = {"inputs": 96, "size": 128, "layers": 3}
WORDS, PARTS = 20_000, 6_000

corpora, out = map(Path, sys.argv[1:3])
share = float(sys.argv[3]) if sys.argv[3:] else 1.0
train, cut = (read_treebank(corpora / "gum/train.conllu.gz", whole) for whole in (True, False))
dev = read_treebank(corpora / "gum/dev.conllu.gz", whole=True, without=())
TAGS = sorted({tag for own in cut for tag in own.tags})
RELATIONS = sorted({relation for own in cut for relation in own.relations})
pretrained = load_pretrained(*ENCODER)
config = pretrained.model.config.to_dict() | {"num_hidden_layers": DEPTH}
shallow = pretrained._replace(model=FastEncoder(config, pretrained.model.state_dict()))
reader = EncoderReader(shallow, 256, MIXED, input_cues=False)
reader.mixed_precision = False

Inputs = Callable[[list[int]], Tensor]  # of some sentences, by their numbers


def stage(name: str, make: Callable):
    if not (out / name).exists():
        torch.manual_seed(1)
        (out / "partial").write_bytes(pickle.dumps(make()))
        (out / "partial").rename(out / name)
    return pickle.loads((out / name).read_bytes())


@torch.no_grad()
def encoded(sentences: list[list[str]]) -> Inputs:
    document = Document("", tuple(tuple(map(Word, own)) for own in sentences))
    vectors = torch.cat([own.words for own in reader.read(document)])
    rows = vectors.split(list(map(len, sentences)))
    return lambda batch: pad_sequence([rows[number] for number in batch], batch_first=True)


def in_mixed_precision():
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bf16(torch.device("cpu")))


def fit(network, parameters, inputs: Inputs, sentences: list[Sentence], epochs: int, words: int):
    lengths = [len(own.words) for own in sentences]
    golds = [
        torch.tensor([[*map(TAGS.index, tags)], parents, [*map(RELATIONS.index, relations)]]).T
        for _, tags, parents, relations in sentences
    ]
    batches, draw = list(like_lengths(lengths, words)), random.Random(1)
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.95), weight_decay=0.02, fused=True)
    steps = epochs * len(batches)
    rate = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 4e-3, steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    network.train()
    for epoch in range(epochs):
        total = 0.0
        for batch in draw.sample(batches, len(batches)):
            gold = pad_sequence([golds[n] for n in batch], True, PADDING).unbind(-1)
            with in_mixed_precision():
                own = torch.tensor([lengths[n] for n in batch])
                loss = network.loss(inputs(batch), own, Analysis(*gold))
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(parameters, 3.0)
            optimizer.step()
            rate.step()
            total += loss.item()
        print(f"epoch {epoch + 1} of {epochs}: loss {total / len(batches):.3f}", flush=True)
    return network.eval()


@torch.no_grad()
def parsed(network, inputs: Inputs, sentences: list[list[str]]) -> list[Sentence]:
    found = {}
    for batch in like_lengths(list(map(len, sentences)), 2000):
        with in_mixed_precision():
            analysis = network(inputs(batch), torch.tensor([len(sentences[n]) for n in batch]))
        for number, *rows in zip(batch, *(own.tolist() for own in analysis), strict=True):
            tags, parents, relations = (row[: len(sentences[number])] for row in rows)
            names = [TAGS[n] for n in tags], parents, [RELATIONS[n] for n in relations]
            found[number] = Sentence(sentences[number], *names)
    return [found[number] for number in range(len(sentences))]


def report(name: str, network, embed: Callable[[list[list[str]]], Inputs]) -> None:
    words, right = [own.words for own in dev], Counter()
    for gold, own in zip(dev, parsed(network, embed(words), words), strict=True):
        for a, b in zip(zip(*gold, strict=True), zip(*own, strict=True), strict=True):
            right.update(words=1, tags=a[1] == b[1], parents=a[2] == b[2], arcs=a[2:] == b[2:])
    print(name, {k: round(100 * n / right["words"], 1) for k, n in right.items()}, flush=True)


def teach() -> GrammarNetwork:
    taught = train[: int(len(train) * share)]
    network = GrammarNetwork(config["hidden_size"], 192, 2, len(TAGS), len(RELATIONS), dropout=0.3)
    inputs = encoded([own.words for own in taught])
    fit(network, list(network.parameters()), inputs, taught, max(1, int(20 * share)), 700)
    report("teacher", network, encoded)
    return network


def label(teacher: GrammarNetwork) -> list[Sentence]:
    raw, labelled = stage("raw", lambda: list(raw_sentences(corpora, share))), []
    for first in range(0, len(raw), 3000):
        own = raw[first : first + 3000]
        labelled += stage(f"labels-{first}", lambda own=own: parsed(teacher, encoded(own), own))
    return labelled


def first_vectors(features: list[str]) -> Tensor:
    """A word starts from the encoder's own vector for it, so that rare words start well."""
    table = pretrained.model.get_input_embeddings().weight.detach()
    words = [f" {own[2:]}" for own in features if own.startswith("w ")]
    pieces = pretrained.tokenizer(words, add_special_tokens=False)["input_ids"]
    vectors = torch.stack([(table[own].mean(0) + table[own[-1]]) / 2 for own in pieces])
    reduced = torch.pca_lowrank(vectors, STUDENT["inputs"], niter=4)[0]
    parts = 0.1 * torch.randn(len(features) - len(words), STUDENT["inputs"])
    return torch.cat([torch.zeros_like(parts[:1]), 0.4 * reduced / reduced.std(), parts])


def learn(labelled: list[Sentence]) -> None:
    draw, gold = random.Random(1), (train + cut)[:: round(1 / share)]
    sentences = [copy for own in labelled + gold for copy in varied(own, draw)]
    counts = Counter[str]()
    for word, count in Counter(word for own in sentences for word in own.words).items():
        counts.update(dict.fromkeys(features_of(word), count))
    common = [own for own, _ in counts.most_common()]
    features = [own for own in common if own[0] == "w"][:WORDS]
    features += [own for own in common if own[0] != "w"][:PARTS]
    numbers = {feature: number for number, feature in enumerate(features, 1)}
    table = nn.Embedding.from_pretrained(first_vectors(features), freeze=False, padding_idx=0)
    # The rarer a word, the more often it is hidden, so that unknown words are learned too.
    hidden = torch.tensor([0.0, *(0.02 + 2 / (4 + counts[own]) for own in features)])

    def embed(texts: list[list[str]]) -> Inputs:
        kinds = {word for own in texts for word in own}
        spelled = {word: [numbers.get(f, 0) for f in features_of(word)] for word in kinds}
        rows = [torch.tensor([spelled[word] for word in own]) for own in texts]

        def inputs(batch: list[int]) -> Tensor:
            own = pad_sequence([rows[number] for number in batch], batch_first=True)
            if network.training:
                own = own * (torch.rand(own.shape) > hidden[own])
            return table(own).sum(2)

        return inputs

    sizes = STUDENT | {"tags": len(TAGS), "relations": len(RELATIONS)}
    network = GrammarNetwork(**sizes, dropout=0.1)
    parameters, inputs = [table.weight, *network.parameters()], embed([s.words for s in sentences])
    fit(network, parameters, inputs, sentences, max(1, int(6 * share)), 1500)
    report("student", network, embed)
    (out / "grammar").mkdir(exist_ok=True)
    weights = network.state_dict() | {"features": table.weight.detach()}
    save_file({k: v.half() for k, v in weights.items()}, out / "grammar/model.safetensors")
    names = {"sizes": sizes, "tags": TAGS, "relations": RELATIONS, "features": features}
    (out / "grammar/vocabulary.json").write_text(json.dumps(names, separators=(",", ":")) + "\n")


out.mkdir(parents=True, exist_ok=True)
learn(label(stage("teacher", teach)))
