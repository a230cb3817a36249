#!/usr/bin/env bash
# Train on WikiCoref, and score the other corpus's dev set.
source "$(dirname "$0")/common.sh"
pretrain
train_both wikicoref "${wikicoref:?give wikicoref=PATH}"
compare wikicoref dev
