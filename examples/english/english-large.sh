#!/usr/bin/env bash
# Train `english-large`: adapters over the upper layers of roberta-large.
source "$(dirname "$0")/common.sh"
if [ -n "$start" ]; then
    on_english train english-large "${EPOCHS:-3}" --init "$start" -- --lr 7e-4
else
    on_english train english-large "${EPOCHS:-2}" --encoder FacebookAI/roberta-large \
        --adapter-rank 16 --frozen-layers 14 --
fi
