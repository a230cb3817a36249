#!/usr/bin/env bash
# Fine-tune on EpecKorrefBin's pairs, with and without a pass over pseudo-labelled Basque first.
#   examples/basque.sh PAIRS RAW_TEXT OUT [MODEL]
# PAIRS holds train.jsonl and val.jsonl. Their licence is non-commercial, and so are these models.
set -euo pipefail
pairs=${1:?the folder of pairs} text=${2:?Basque text} out=${3:?a folder} model=${4:-multilingual}

fairseq-coref pairs "$pairs/train.jsonl" --to-corpus "$out/pairs.jsonl"

before_and_after() {  # model, name
    echo "== $2, before"
    fairseq-coref pairs "$pairs/val.jsonl" --model "$1"
    fairseq-coref train --init "$1" --train "$out/pairs.jsonl" --given-mentions \
        --epochs "${EPOCHS:-3}" --out "$out/$2-tuned"
    echo "== $2, after"
    fairseq-coref pairs "$pairs/val.jsonl" --model "$out/$2-tuned"
}
before_and_after "$model" teacher

fairseq-coref label "$text" --model "$model" --language eu --words "${WORDS:-40000}" \
    --document-sentences 20 --min-confidence 0.4 --out "$out/labelled.jsonl"
fairseq-coref train --init "$model" --train "$out/labelled.jsonl" --epochs 1 --out "$out/student"
before_and_after "$out/student" student
