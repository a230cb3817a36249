#!/usr/bin/env bash
# esp8, with the words split into pieces and the tags left whole.
source "$(dirname "$0")/common.sh"
experiment 64 "small web memory second" --sentence-pairs "$pairs" --augment small --augment web \
    --bpe 50000 --bpe-weight second=0.5 --unaligned
