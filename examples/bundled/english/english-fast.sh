#!/usr/bin/env bash
# Train `english-fast`: small heads and adapters over all-MiniLM-L6-v2.
source "$(dirname "$0")/common.sh"
prepare_texts more-wikipedia more-novels
ln -sfn "$here/../../../corpus/english/raw" raw
encoder=(--encoder sentence-transformers/all-MiniLM-L6-v2 --adapter-rank 48)
[ -z "$start" ] || encoder=(--init "$start")
written=written-train.jsonl  # with every swapped copy, against a bias by occupation
[ -e distilled ] || on_english distil distilled "${EPOCHS:-2}" "${encoder[@]}" \
    --teacher english-large --words "${WORDS:-500000}" --singletons --labels labels \
    --texts={gum,ontonotes}={more-wikipedia.jsonl,raw} --texts={litbank,gum,ontonotes}=more-novels.jsonl \
    -- --word-size 256 --hidden-size 128 --top-antecedents 24
finish_english distilled english-fast
