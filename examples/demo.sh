#!/usr/bin/env bash
# The five commands on the sample corpus, with no download.
#   examples/demo.sh examples/sample OUT
set -euo pipefail
sample=${1:?the sample corpus} out=${2:?a folder to work in}
rm -rf "$out/checkpoints" && mkdir -p "$out"
logged() { "$@" 2>> "$out/fairseq.log" || { tail "$out/fairseq.log" >&2; exit 1; }; }

echo "== Prepare windows of two sentences"
fairseq-coref prepare --train "$sample/train.jsonl" --valid "$sample/valid.jsonl" \
    --out "$out/data" --sentences 2

echo "== Train Tex2kor from scratch"
logged fairseq-train "$out/data" --user-dir fairseq_coref --task coref --arch tex2kor \
    --optimizer adam --lr 5e-4 --batch-size 16 --max-epoch 10 \
    --best-checkpoint-metric conll --maximize-best-checkpoint-metric \
    --save-dir "$out/checkpoints" --no-epoch-checkpoints --log-format simple |
    sed -nE 's/.*epoch 0*([0-9]+) \| valid on.*\| conll ([0-9.]+).*/epoch \1: dev CoNLL F1 \2/p'

echo "== Generate, merge and score the stories that it was not trained on"
logged fairseq-generate "$out/data" --user-dir fairseq_coref --task coref --gen-subset valid \
    --path "$out/checkpoints/checkpoint_best.pt" > "$out/generate.log"
fairseq-coref merge "$out/generate.log" --data "$out/data" --subset valid --out "$out/predicted.jsonl"
fairseq-coref score "$sample/valid.jsonl" "$out/predicted.jsonl"

echo "== What perfect windows of two sentences would score"
fairseq-coref ceiling "$sample/valid.jsonl" --sentences 2
