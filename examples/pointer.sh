#!/usr/bin/env bash
# Train the pointer model with a small encoder, and score it.
#   examples/pointer.sh TRAIN DEV OUT
# GUM: train.conllu.gz and dev.conllu.gz. LitBank: the folders of a fold.
set -euo pipefail
train=${1:?the training corpus} dev=${2:?the dev corpus} out=${3:?a folder to work in}

fairseq-coref train --train "$train" --valid "$dev" --out "$out/model" \
    --encoder "${ENCODER:-sentence-transformers/all-MiniLM-L12-v2}" --epochs "${EPOCHS:-4}"

fairseq-coref resolve "$dev" --model "$out/model" --out "$out/predicted.conllu"
fairseq-coref score "$dev" "$out/predicted.conllu" --errors
