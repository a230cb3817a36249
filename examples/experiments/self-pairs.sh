#!/usr/bin/env bash
# esp1, with each sentence paired with itself around one other.
source "$(dirname "$0")/common.sh"
experiment 256 small --self-pairs 1
