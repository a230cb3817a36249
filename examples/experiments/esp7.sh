#!/usr/bin/env bash
# esp6, and a second language, with room for both languages' words.
source "$(dirname "$0")/common.sh"
experiment 64 "small web memory second" --sentence-pairs "$pairs" --augment small --augment web \
    --vocabulary 134000
