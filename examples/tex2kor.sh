#!/usr/bin/env bash
# Train Tex2kor from scratch with the paper's sizes, and score it.
#   examples/tex2kor.sh TRAIN DEV OUT
# GUM: train.conllu.gz and dev.conllu.gz.
set -euo pipefail
train=${1:?the training corpus} dev=${2:?the dev corpus} out=${3:?a folder to work in}

fairseq-coref prepare --train "$train" --valid "$dev" --out "$out/data" --sentences 2 --bpe 8000

fairseq-train "$out/data" --user-dir fairseq_coref --task coref --arch tex2kor \
    --optimizer adam --lr 5e-4 --clip-norm 1 --max-tokens 1500 --max-tokens-valid 8000 \
    --best-checkpoint-metric conll --maximize-best-checkpoint-metric \
    --patience 4 --max-epoch "${EPOCHS:-12}" \
    --save-dir "$out/checkpoints" --no-epoch-checkpoints --log-format simple

fairseq-generate "$out/data" --user-dir fairseq_coref --task coref --gen-subset valid \
    --path "$out/checkpoints/checkpoint_best.pt" --beam "${BEAM:-1}" > "$out/generate.log"

fairseq-coref merge "$out/generate.log" --data "$out/data" --subset valid --out "$out/predicted.conllu"
fairseq-coref score "$dev" "$out/predicted.conllu"
