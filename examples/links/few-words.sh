#!/usr/bin/env bash
# Train on a few thousand words of the corpus, which the seed draws, and score that corpus.
source "$(dirname "$0")/common.sh"
pretrain
fairseq-coref convert "${train:?give train=PATH}" "$here/$words-words.jsonl" --words "$words" --seed "$seed"
train_both "$words-words" "$here/$words-words.jsonl"
compare_on_corpus "$words-words"
