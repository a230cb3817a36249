#!/usr/bin/env bash
# Train `english`: adapters over roberta-base, under three annotation schemes.
source "$(dirname "$0")/common.sh"
if [ -n "$start" ]; then
    prepare_texts wikipedia novels
    written=written-revision.jsonl
    [ -e distilled ] || on_english distil distilled "${EPOCHS:-2}" --init "$start" \
        --teacher english-large --words "${WORDS:-60000}" --singletons --labels labels \
        --texts gum=wikipedia.jsonl --texts ontonotes=wikipedia.jsonl --texts litbank=novels.jsonl \
        -- --lr 7e-4
    finish_english distilled english
else
    prepare_texts
    written=written-train.jsonl
    on_english train english "${EPOCHS:-7}" --encoder FacebookAI/roberta-base \
        --adapter-rank 16 --frozen-layers 6 --
fi
