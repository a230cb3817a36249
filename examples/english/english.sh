#!/usr/bin/env bash
# Train `english`: adapters over roberta-base, under three annotation schemes.
source "$(dirname "$0")/common.sh"
if [ -n "$start" ]; then
    train_english english "${EPOCHS:-2}" --init "$start" -- --lr 7e-4
else
    train_english english "${EPOCHS:-7}" --encoder FacebookAI/roberta-base \
        --adapter-rank 16 --frozen-layers 6 --
fi
