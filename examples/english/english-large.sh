#!/usr/bin/env bash
# Train `english-large`: adapters over the upper layers of roberta-large.
source "$(dirname "$0")/common.sh"
train_english english-large "${EPOCHS:-2}" --encoder FacebookAI/roberta-large \
    --adapter-rank 16 --frozen-layers 14 --
