#!/usr/bin/env bash
# Measure a model on all that docs/results.md reports for `english`.
#   examples/english-scores.sh CORPORA OUT [MODEL]
# CORPORA is as for english.sh, with wikicoref/key.conll and gap/validation.tsv too.
set -euo pipefail
corpora=${1:?the folder of corpora} out=${2:?a folder to work in} model=${3:-english}
examples=$(dirname "$0")

measure() {  # corpus, scheme, output, flags for score
    echo "== $1, scheme $2"
    fairseq-coref resolve "$corpora/$1" --model "$model" --scheme "$2" --out "$out/$3"
    fairseq-coref score "$corpora/$1" "$out/$3" "${@:4}"
}
measure gum/dev.conllu.gz gum gum.jsonl
measure litbank/dev litbank litbank.conll
measure ontogum/dev.conllu.gz ontonotes ontogum.conllu --no-singletons
measure wikicoref/key.conll ontonotes wikicoref.conll --no-singletons

fairseq-coref pairs "$corpora/gap/validation.tsv" --model "$model"
python "$examples/confidence.py" "$corpora/gum/dev.conllu.gz" "$out/gum.jsonl"

fairseq-coref convert "$corpora/litbank/train" "$out/chapters.jsonl"
for words in 20000 200000; do python "$examples/book.py" "$out/chapters.jsonl" $words "$model"; done
