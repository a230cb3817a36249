#!/usr/bin/env bash
# The small corpus, with every two sentences of a document paired.
source "$(dirname "$0")/common.sh"
experiment 256 small --sentence-pairs "$pairs"
