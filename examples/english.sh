#!/usr/bin/env bash
# Train the bundled `english` model: adapters over roberta-base, under three annotation schemes.
#   examples/english.sh CORPORA OUT
# CORPORA holds gum/ and ontogum/ with {train,dev}.conllu.gz, and litbank/ with {train,dev}/.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in}

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

for corpus in gum ontogum; do  # these genres' texts are for non-commercial use only
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus-train.conllu" \
        --without-genres essay fiction letter podcast whow
done

fairseq-coref train --out english --encoder FacebookAI/roberta-base \
    --adapter-rank 16 --frozen-layers 6 --epochs "${EPOCHS:-4}" --compact \
    --train ontonotes=ontogum-train.conllu --valid ontonotes=corpora/ontogum/dev.conllu.gz \
    --train gum=gum-train.conllu --valid gum=corpora/gum/dev.conllu.gz \
    --train litbank=corpora/litbank/train --valid litbank=corpora/litbank/dev
