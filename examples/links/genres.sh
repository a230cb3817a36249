#!/usr/bin/env bash
# One model for each genre of the corpus, scored on that genre and on the others.
source "$(dirname "$0")/common.sh"
fairseq-coref convert "${train:?give train=PATH}" "$here/train.jsonl"
genres=${genres:-$(python3 -c 'import json, sys
print(*sorted({json.loads(row).get("genre") or "" for row in sys.stdin.buffer}))' < "$here/train.jsonl")}
: "${genres:?the documents of train= have none}"
pretrain
for genre in $genres; do
    fairseq-coref convert "$here/train.jsonl" "$here/$genre.jsonl" --genres "$genre"
    train_both "$genre" "$here/$genre.jsonl"
    compare_on_corpus "$genre" --by-genre
done
