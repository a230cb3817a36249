#!/usr/bin/env bash
# One model for each genre in GENRES, scored on that genre and on the others.
source "$(dirname "$0")/common.sh"
pretrain
for genre in ${GENRES:-news bio interview}; do
    fairseq-coref convert "${train:?give train=PATH}" "$here/$genre.jsonl" --genres "$genre"
    train_both "$genre" "$here/$genre.jsonl"
    compare "$genre" dev --by-genre
done
