#!/usr/bin/env bash
# Bootstrapping: a teacher labels raw text, a student learns from it, and is the next teacher.
#   examples/bootstrap.sh TRAIN DEV RAW_TEXT TEACHER OUT [FLAGS OF TRAIN]
set -euo pipefail
train=${1:?the annotated corpus} dev=${2:?the dev corpus} text=${3:?raw text}
teacher=${4:?a model, or rules} out=${5:?a folder to work in}

for round in $(seq "${ROUNDS:-2}"); do
    fairseq-coref label "$text" --model "$teacher" --language "${TEXT_LANGUAGE:-en}" \
        --document-sentences 20 --words "${WORDS:-40000}" --min-confidence "${CONFIDENCE:-0}" \
        --out "$out/labelled-$round.jsonl"
    teacher=$out/student-$round
    fairseq-coref train --train "own=$train" --train "own=$out/labelled-$round.jsonl" \
        --valid "own=$dev" --out "$teacher" "${@:6}"
done
