#!/usr/bin/env bash
# Train a model that has seen no Dutch, for little-data.sh to start from.
#   examples/english-and-german.sh CORPORA OUT
# CORPORA holds gum/ and ontogum/ with {train,dev}.conllu.gz, litbank/train/ and gerdracor/.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in}
restricted_genres=$(python "$(dirname "$0")/bundled/kept_out.py")

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

for corpus in gum ontogum; do
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus-train.conllu" \
        --without-genres $restricted_genres
done
fairseq-coref convert corpora/gum/dev.conllu.gz gum-dev-part.conllu --words 5000

fairseq-coref train --out english-and-german --encoder FacebookAI/xlm-roberta-base \
    --adapter-rank 16 --frozen-layers 8 --epochs 1 --lenient \
    --train gum=gum-train.conllu --valid gum=gum-dev-part.conllu \
    --train ontonotes=ontogum-train.conllu \
    --train litbank=corpora/litbank/train \
    --train gerdracor=corpora/gerdracor
