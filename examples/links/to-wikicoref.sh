#!/usr/bin/env bash
# Train on the corpus with genres, and score WikiCoref and that corpus.
source "$(dirname "$0")/common.sh"
pretrain
train_both corpus "${train:?give train=PATH}"
compare corpus wikicoref
compare_on_corpus corpus
