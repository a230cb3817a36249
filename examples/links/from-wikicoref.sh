#!/usr/bin/env bash
# Train on WikiCoref, and score the other corpus.
source "$(dirname "$0")/common.sh"
pretrain
train_both wikicoref "${wikicoref:?give wikicoref=PATH}"
compare_on_corpus wikicoref
