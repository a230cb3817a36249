#!/usr/bin/env bash
# Train `english-large`: adapters over the upper layers of roberta-large.
source "$(dirname "$0")/common.sh"
prepare_texts
if [ -n "$start" ]; then
    written=written-revision.jsonl
    # GUM is the slowest to learn, so an epoch sees it twice.
    for corpus in gum ontogum; do
        sed 's/^# newdoc id = .*/&-again/' "$corpus-train.conllu" > "$corpus-again.conllu"
    done
    on_english train english-large "${EPOCHS:-3}" --init "$start" \
        --train gum=gum-again.conllu --train ontonotes=ontogum-again.conllu -- --lr 7e-4
else
    written=written-train.jsonl
    on_english train english-large "${EPOCHS:-2}" --encoder FacebookAI/roberta-large \
        --adapter-rank 16 --frozen-layers 14 --
fi
