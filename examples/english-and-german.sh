#!/usr/bin/env bash
# Train a multilingual model in two stages, Dutch last. OUT/no-dutch is the first.
#   examples/multilingual.sh CORPORA OUT
# CORPORA holds gum/ and ontogum/ with {train,dev}.conllu.gz, litbank/train/, gerdracor/ and
# openboek/{train,dev}/.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in}
source "$(dirname "$0")/gum-genres.sh"

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

for corpus in gum ontogum; do
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus-train.conllu" \
        --without-genres "${restricted_genres[@]}"
    fairseq-coref convert "$corpus-train.conllu" "$corpus-part.conllu" --words 15000
done
fairseq-coref convert corpora/litbank/train litbank-part.conll --words 10000
fairseq-coref convert corpora/gerdracor gerdracor-part.conll --words 5000 --lenient
fairseq-coref convert corpora/gum/dev.conllu.gz gum-dev-part.conllu --words 5000

fairseq-coref train --out no-dutch --encoder FacebookAI/xlm-roberta-base \
    --adapter-rank 16 --frozen-layers 8 --epochs 1 --lenient \
    --train gum=gum-train.conllu --valid gum=gum-dev-part.conllu \
    --train ontonotes=ontogum-train.conllu \
    --train litbank=corpora/litbank/train \
    --train gerdracor=corpora/gerdracor

# A part of each earlier corpus keeps its scheme alive. --short-share prepares for texts of one
# sentence, which no corpus has.
fairseq-coref train --out multilingual --init no-dutch --epochs 2 --compact \
    --train ontonotes=ontogum-part.conllu \
    --train gum=gum-part.conllu \
    --train litbank=litbank-part.conll \
    --train gerdracor=gerdracor-part.conll \
    --train openboek=corpora/openboek/train --valid openboek=corpora/openboek/dev \
    -- --short-share 0.25
