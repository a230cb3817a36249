#!/usr/bin/env bash
# Make public stand-ins for the links and the word vectors of the experiments. Needs gensim.
#   examples/links/stand-ins.sh CORPORA OUT
# CORPORA holds wikipedia/en-*, wikicoref/key.conll, litbank/train/ and ontogum/.
set -euo pipefail
corpora=${1:?the folder of corpora} out=${2:?a folder to work in} here=$(dirname "$0")
mkdir -p "$out"

for share in all:1 quarter:4; do
    name=${share%:*}
    python "$here/articles.py" "$corpora/wikicoref/key.conll" "${share#*:}" "$corpora"/wikipedia/en-* \
        > "$out/$name.jsonl"
    fairseq-coref links "$out/$name.jsonl" --min-articles 2 --out "$out/$name"
done

python "$here/../../preprocess/wikipedia_text.py" "$out/all.jsonl" > "$out/all.txt"
python "$here/vectors.py" "$out/vectors.bin" "$out/all.txt" "$corpora/litbank/train" \
    "$corpora/ontogum/train.conllu.gz"
