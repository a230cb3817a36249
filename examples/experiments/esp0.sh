#!/usr/bin/env bash
# A large corpus, as it is.
source "$(dirname "$0")/common.sh"
experiment 256 large --vocabulary 64000
