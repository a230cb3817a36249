#!/usr/bin/env bash
# esp2, and the larger pseudo-labelled corpus.
source "$(dirname "$0")/common.sh"
experiment 128 "small memory" --sentence-pairs "$pairs" --augment small --vocabulary 70000
