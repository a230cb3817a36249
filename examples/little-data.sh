#!/usr/bin/env bash
# What 5,000 and 27,000 annotated words buy, from a bare encoder and from another language's model.
#   examples/little-data.sh TRAIN DEV START OUT
# START is a model that has not seen the language, such as that of english-and-german.sh.
set -euo pipefail
train=${1:?the training corpus} dev=${2:?the dev corpus} start=${3:?a model} out=${4:?a folder}

for size in 5000:16 27000:5; do
    words=${size%:*} epochs=${size#*:}
    fairseq-coref convert "$train" "$out/$words.jsonl" --document-sentences 30 --words "$words"
    # Only the last epoch is scored, so dev chooses nothing.
    data=(--train "$out/$words.jsonl" --valid "$dev" --epochs "$epochs")
    last=(-- --lr 1e-3 --validate-after-updates 1 --validate-interval "$epochs" --save-interval "$epochs")
    echo "== $words words, bare encoder"
    fairseq-coref train "${data[@]}" --out "$out/bare-$words" --adapter-rank 16 --frozen-layers 8 "${last[@]}"
    echo "== $words words, from $start"
    fairseq-coref train "${data[@]}" --out "$out/init-$words" --init "$start" "${last[@]}"
done
