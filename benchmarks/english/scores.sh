#!/usr/bin/env bash
# Measure an English model on all that docs/results.md reports, and end with its row of the table.
#   benchmarks/english/scores.sh CORPORA OUT [MODEL]
# CORPORA is as in examples/bundled/english/README.md, with winobias/ too.
# The first four figures of the row are of blind sets: run this on a finished model alone.
set -euo pipefail
corpora=${1:?the folder of corpora} out=${2:?a folder to work in} model=${3:-english}
here=$(dirname "$0")
mkdir -p "$out" && python "$here/../../examples/bundled/english/dev_sets.py" "$corpora" "$out"

measure() {  # key, scheme, output, flags for score
    echo "== $3, scheme $2"
    fairseq-coref resolve "$1" --model "$model" --scheme "$2" --out "$out/$3.jsonl"
    fairseq-coref score "$1" "$out/$3.jsonl" "${@:4}" | tee "$out/$3.txt"
}
conll() { awk '$1 == "CoNLL" { printf "%.1f", $NF }' "$out/$1.txt"; }

measure "$corpora/gum/dev.conllu.gz" gum gum
python "$here/entity_types.py" "$corpora/gum/dev.conllu.gz" "$out/gum.jsonl"
python "$here/raw_text.py" "$corpora/gum/dev.conllu.gz" > "$out/texts.jsonl"
fairseq-coref resolve "$out/texts.jsonl" --model "$model" --scheme gum --singletons --out "$out/raw.jsonl"
fairseq-coref score "$corpora/gum/dev.conllu.gz" "$out/raw.jsonl" --by-characters
measure "$out/litbank-dev.jsonl" litbank litbank
python "$here/entity_types.py" "$out/litbank-dev.jsonl" "$out/litbank.jsonl"
measure "$out/written-dev.jsonl" ontonotes written --no-singletons
measure "$out/corrected-dev.jsonl" ontonotes corrected --no-singletons
measure "$corpora/ontogum/dev.conllu.gz" ontonotes ontogum --no-singletons
measure "$corpora/tne/dev.jsonl.gz" ontonotes tne --no-singletons
measure "$corpora/craft/dev.jsonl.gz" ontonotes craft --no-singletons
python "$here/winobias.py" "$corpora/winobias" "$model"

fairseq-coref convert "$corpora/ontogum/train.conllu.gz" "$out/blind.conllu" \
    --genres essay fiction letter podcast whow
measure "$out/blind.conllu" ontonotes blind --no-singletons
measure "$corpora/fantasycoref/dev.conll.gz" ontonotes fantasycoref --no-singletons
measure "$corpora/wikicoref/key.conll" ontonotes wikicoref --no-singletons
fairseq-coref pairs "$corpora/gap/validation.tsv" --model "$model" --json | tee "$out/gap.json"
gap=$(python -c 'import json, sys; print(round(json.load(sys.stdin)["f1"], 1))' < "$out/gap.json")

cat <<END

| Model | Blind OntoGUM | FantasyCoref | WikiCoref | GAP | GUM dev | LitBank dev |
|---|---|---|---|---|---|---|
| $model | $(conll blind) | $(conll fantasycoref) | $(conll wikicoref) | $gap | $(conll gum) | $(conll litbank) |
END
