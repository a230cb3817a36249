#!/usr/bin/env bash
# gather.sh CORPORA WORDNET CENSUS WORK: rebuild the lexicon and the weights of `gather`, in place.
# CORPORA holds wikipedia/, tne/ and gum/. WORDNET is WordNet 3.0's folder with data.noun, which
# Debian's wordnet-base puts in /usr/share/wordnet. CENSUS holds dist.all.last, dist.male.first and
# dist.female.first of the US census of 1990. It takes six minutes on one core.
# A step whose file is in WORK is not repeated.
set -euo pipefail
corpora=${1:?the folder of corpora} wordnet=${2:?WordNet} census=${3:?the names of the census}
work=${4:?a folder to work in} here=$(dirname "$0")
bundled=$here/../../../fairseq_coref/settling/across
restricted_genres=$(python "$here/../kept_out.py")
mkdir -p "$work"

[ -e "$work/texts.jsonl" ] || {
    python "$here/passages.py" "$corpora"/wikipedia/en-{truncated.xml.bz2,countries.jsonl.gz} \
        >"$work/passages.jsonl"
    python "$here/choose.py" "$work/passages.jsonl" "$corpora/tne/train.jsonl.gz" >"$work/texts.jsonl"
}
[ -e "$work/vectors.npz" ] || python "$here/vectors.py" "$work/passages.jsonl" "$work/vectors.npz"
python "$here/lexicon.py" "$work/passages.jsonl" "$work/vectors.npz" "$wordnet" "$census" \
    "$bundled/lexicon.npz" "$work/half.npz"

fairseq-coref convert "$corpora/gum/train.conllu.gz" "$work/gum-train.conllu" \
    --without-genres $restricted_genres
[ -e "$work/gum.jsonl" ] || fairseq-coref resolve "$work/gum-train.conllu" --singletons --out "$work/gum.jsonl"
[ -e "$work/rows.jsonl" ] || fairseq-coref resolve "$work/texts.jsonl" --model english-fast --out "$work/rows.jsonl"
python "$here/fit.py" "$work/half.npz" "$work/rows.jsonl" "$work/gum.jsonl" "$work/gum-train.conllu" \
    "$bundled/weights.json"
