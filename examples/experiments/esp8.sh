#!/usr/bin/env bash
# esp7, with aligned BPE in which the first language weighs more.
source "$(dirname "$0")/common.sh"
experiment 64 "small web memory second" --sentence-pairs "$pairs" --augment small --augment web \
    --bpe 50000 --bpe-weight second=0.5
