#!/usr/bin/env bash
# The small corpus, as it is.
source "$(dirname "$0")/common.sh"
experiment 256 small
