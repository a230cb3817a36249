"""A spaCy component, found by entry point: `nlp.add_pipe("fairseq_coref")`."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup, Token

if TYPE_CHECKING:
    from fairseq_coref.resolving.resolver import Resolver


@Language.factory(
    "fairseq_coref",
    assigns=["doc.spans"],
    default_config={
        "model": "english",
        "scheme": None,
        "singletons": False,
        "encoder": None,
        "device": None,
        "language": None,
        "prefix": "coref_clusters",
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    scheme: str | None,
    singletons: bool,
    encoder: str | None,
    prefix: str,
    device: str | None = None,
    language: str | None = None,
) -> "CorefComponent":
    # spaCy imports every entry point whenever it starts, so torch waits until now.
    from fairseq_coref.resolving.resolver import Resolver

    resolver = Resolver.load(
        model,
        singletons=singletons,
        language=language or ("auto" if nlp.lang == "xx" else nlp.lang),
        scheme=scheme,
        encoder=encoder,
        device=device,
    )
    return CorefComponent(resolver, prefix)


class CorefComponent:
    """Puts each entity in `doc.spans`, as `coref_clusters_1`, `coref_clusters_2` and so on."""

    def __init__(self, resolver: "Resolver", prefix: str) -> None:
        self.resolver = resolver
        self.prefix = prefix

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        to_fill, to_read = tee(docs)
        for doc, resolved in zip(to_fill, self.resolver.pipe(map(_given, to_read)), strict=True):
            tokens = _words(doc)
            for key in [key for key in doc.spans if key.startswith(f"{self.prefix}_")]:
                del doc.spans[key]
            for number, entity in enumerate(resolved.entities, 1):
                key = f"{self.prefix}_{number}"
                spans = [
                    doc[tokens[mention.first_token].i : tokens[mention.last_token].i + 1]
                    for mention in entity.mentions
                ]
                about = {
                    "name": entity.name,
                    "confidences": [m.confidence for m in entity.mentions],
                }
                doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=about)
            yield doc


def _words(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if not token.is_space]


def _given(doc: Doc) -> list[str] | list[list[str]]:
    """spaCy's own tokens, in its own sentences where the pipeline has set them."""
    if doc.has_annotation("SENT_START"):
        return [[token.text for token in _words(sentence)] for sentence in doc.sents]
    return [token.text for token in _words(doc)]
