#!/usr/bin/env bash
# Make public stand-ins for the corpora of the Tex2kor experiments, and score their teacher.
#   examples/experiments/stand-ins.sh CORPORA OUT
# CORPORA holds gum/, openboek/train/, gerdracor/ and wikipedia/en-*.
set -euo pipefail
corpora=${1:?the folder of corpora} out=${2:?a folder to work in}
dev=$corpora/gum/dev.conllu.gz
mkdir -p "$out/second"

fairseq-coref convert "$corpora/gum/train.conllu.gz" "$out/small.jsonl" --document-sentences 20 --words 27000
fairseq-coref convert "$corpora/openboek/train" "$out/second/dutch.jsonl"
fairseq-coref convert "$corpora/gerdracor" "$out/second/german.jsonl" --lenient

fairseq-coref train --train "$out/small.jsonl" --out "$out/teacher" --epochs 5 \
    --encoder sentence-transformers/all-MiniLM-L6-v2
for model in rules "$out/teacher"; do
    fairseq-coref resolve "$dev" --model "$model" --out "$out/predicted.jsonl"
    fairseq-coref score "$dev" "$out/predicted.jsonl" | tee "$out/$(basename "$model").txt"
done

python "$(dirname "$0")/../../preprocess/wikipedia_text.py" "$corpora"/wikipedia/en-* > "$out/all.txt"
awk '(words += NF) <= 100000' "$out/all.txt" > "$out/web.txt"
awk '(words += NF) > 100000 && words <= 400000' "$out/all.txt" > "$out/memory.txt"
for text in web memory; do
    fairseq-coref label "$out/$text.txt" --model "$out/teacher" --document-sentences 50 \
        --out "$out/$text.jsonl" --resume
done
