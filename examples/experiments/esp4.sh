#!/usr/bin/env bash
# esp3, with both corpora paired.
source "$(dirname "$0")/common.sh"
experiment 256 "small web" --sentence-pairs "$pairs"
