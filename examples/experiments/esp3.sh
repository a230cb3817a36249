#!/usr/bin/env bash
# esp2, and the smaller pseudo-labelled corpus.
source "$(dirname "$0")/common.sh"
experiment 256 "small web" --sentence-pairs "$pairs" --augment small
