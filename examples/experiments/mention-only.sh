#!/usr/bin/env bash
# esp1, with no entity numbers in the tags.
source "$(dirname "$0")/common.sh"
experiment 256 small --mention-only
