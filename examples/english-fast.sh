#!/usr/bin/env bash
# Train the bundled `english-fast` model: small heads and adapters over all-MiniLM-L6-v2.
#   examples/english-fast.sh CORPORA OUT [RAW_TEXT]
# CORPORA is as for english.sh. With RAW_TEXT, the model first learns from `english`'s labels of it.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in}
text=${3:+$(realpath "$3")}

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

for corpus in gum ontogum; do  # these genres' texts are for non-commercial use only
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus-train.conllu" \
        --without-genres essay fiction letter podcast whow
done

start=(--encoder sentence-transformers/all-MiniLM-L6-v2 --adapter-rank 48
    -- --word-size 256 --hidden-size 128 --top-antecedents 24)
if [ -n "$text" ]; then
    fairseq-coref label "$text" --model english --scheme gum --document-sentences 40 \
        --words "${WORDS:-200000}" --out labelled.jsonl --resume
    fairseq-coref convert gum-train.conllu gum-part.conllu --words 3000
    fairseq-coref train --out distilled --epochs 1 --train gum=labelled.jsonl \
        --valid gum=gum-part.conllu "${start[@]}"
    start=(--init distilled)
fi

fairseq-coref train --out english-fast --epochs "${EPOCHS:-3}" --compact \
    --train ontonotes=ontogum-train.conllu --valid ontonotes=corpora/ontogum/dev.conllu.gz \
    --train gum=gum-train.conllu --valid gum=corpora/gum/dev.conllu.gz \
    --train litbank=corpora/litbank/train --valid litbank=corpora/litbank/dev "${start[@]}"
