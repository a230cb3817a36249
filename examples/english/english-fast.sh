#!/usr/bin/env bash
# Train `english-fast`: small heads and adapters over all-MiniLM-L6-v2.
source "$(dirname "$0")/common.sh"
if [ -n "$start" ]; then
    # A small model needs much text, and `english` labels it thrice as fast as `english-large`.
    distil_english english-fast english "${EPOCHS:-2}" "${WORDS:-200000}"
else
    on_english train english-fast "${EPOCHS:-9}" --encoder sentence-transformers/all-MiniLM-L6-v2 \
        --adapter-rank 48 -- --word-size 256 --hidden-size 128 --top-antecedents 24
fi
