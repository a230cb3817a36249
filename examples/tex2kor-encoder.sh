#!/usr/bin/env bash
# Train Tex2kor over a pretrained encoder, and score it.
#   examples/tex2kor-encoder.sh TRAIN DEV OUT [TEST]
set -euo pipefail
train=${1:?the training corpus} dev=${2:?the dev corpus} out=${3:?a folder to work in} test=${4:-}

fairseq-coref train --arch tex2kor --train "$train" --valid "$dev" ${test:+--test "$test"} --out "$out/model" \
    --encoder "${ENCODER:-sentence-transformers/all-MiniLM-L12-v2}" --epochs "${EPOCHS:-1}"
