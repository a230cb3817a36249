#!/usr/bin/env bash
# Measure an English model on all that docs/results.md reports.
#   benchmarks/english/scores.sh CORPORA OUT [MODEL]
# CORPORA is as in common.sh, with wikicoref/, tne/, craft/, gap/ and winobias/ too.
set -euo pipefail
corpora=${1:?the folder of corpora} out=${2:?a folder to work in} model=${3:-english}
here=$(dirname "$0")
mkdir -p "$out" && python "$here/../../examples/bundled/english/corpora.py" "$corpora" "$out"

measure() {  # key, scheme, output, flags for score
    echo "== $3, scheme $2"
    fairseq-coref resolve "$1" --model "$model" --scheme "$2" --out "$out/$3.jsonl"
    fairseq-coref score "$1" "$out/$3.jsonl" "${@:4}"
}
measure "$corpora/gum/dev.conllu.gz" gum gum
python "$here/entity_types.py" "$corpora/gum/dev.conllu.gz" "$out/gum.jsonl"
python "$here/raw_text.py" "$corpora/gum/dev.conllu.gz" > "$out/texts.jsonl"
fairseq-coref resolve "$out/texts.jsonl" --model "$model" --scheme gum --singletons --out "$out/raw.jsonl"
fairseq-coref score "$corpora/gum/dev.conllu.gz" "$out/raw.jsonl" --by-characters
measure "$out/litbank-dev.jsonl" litbank litbank
python "$here/entity_types.py" "$out/litbank-dev.jsonl" "$out/litbank.jsonl"
measure "$out/written-dev.jsonl" ontonotes written --no-singletons
measure "$corpora/ontogum/dev.conllu.gz" ontonotes ontogum --no-singletons

python "$here/winobias.py" "$corpora/winobias" "$model"
fairseq-coref pairs "$corpora/gap/validation.tsv" --model "$model"
measure "$corpora/wikicoref/key.conll" ontonotes wikicoref --no-singletons
measure "$corpora/tne/dev.jsonl.gz" ontonotes tne --no-singletons
measure "$corpora/craft/dev.jsonl.gz" ontonotes craft --no-singletons
