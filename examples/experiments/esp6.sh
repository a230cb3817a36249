#!/usr/bin/env bash
# All the data of the first language: esp4 and esp5 together.
source "$(dirname "$0")/common.sh"
experiment 128 "small web memory" --sentence-pairs "$pairs" --augment small --augment web \
    --vocabulary 70000
