#!/usr/bin/env bash
# Train `english`: adapters over roberta-base, under three annotation schemes.
source "$(dirname "$0")/common.sh"
if [ -n "$start" ]; then
    distil_english english english-large "${EPOCHS:-2}" "${WORDS:-60000}" --lr 7e-4
else
    on_english train english "${EPOCHS:-7}" --encoder FacebookAI/roberta-base \
        --adapter-rank 16 --frozen-layers 6 --
fi
