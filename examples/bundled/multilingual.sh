#!/usr/bin/env bash
# Train `multilingual`, in three rounds. The first model completes the French novels for the second.
#   examples/bundled/multilingual.sh CORPORA OUT [FIRST]
# CORPORA holds gum/, ontogum/, litbank/, fr-litbank/, democrat-legal/, gerdracor/, openboek/,
# korkor/ and wac/. FIRST is a model that stands in for the first round.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in} first=${3:-}
here=$(realpath "$(dirname "$0")")
source "$here/../quick-training.sh"
source "$here/gum-genres.sh"

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora
python "$here/multilingual/corpora.py" corpora .
for corpus in gum ontogum; do
    for part in 1:55000 2:25000 3:8000; do
        fairseq-coref convert "corpora/$corpus/train.conllu.gz" "${part%:*}/$corpus.conllu" \
            --without-genres "${restricted_genres[@]}" --words "${part#*:}"
    done
done

# train_round ROUND NAME [FLAGS OF TRAIN] -- [FLAGS OF FAIRSEQ]
# The first scheme serves the languages that have none of their own. It sees the most languages,
# and marks every noun phrase.
train_round() {
    fairseq-coref train --out "$2" --compact \
        --train "gum=$1/gum.conllu" --train "gum=$1/written-others.jsonl" \
        --train "ontonotes=$1/ontogum.conllu" --train "ontonotes=$1/written-english.jsonl" \
        --train "ontonotes=$1/written-others.jsonl" --train "litbank=$1/novels.jsonl" \
        --train "gerdracor=$1/gerdracor.jsonl" --train "openboek=$1/openboek.jsonl" \
        --train korkor=corpora/korkor/train.conllu.gz --train "wac=$1/wac.conllu" \
        --valid openboek=corpora/openboek/dev --valid korkor=corpora/korkor/dev.conllu.gz "${@:3}" \
        --language-schemes en=ontonotes,nl=openboek,hu=korkor,ja=wac --linked-only ontonotes \
        --as-given --short-share 0.1 --max-tokens 600 --batch-size 64
}

if [ -z "$first" ]; then
    # KorKor is small, and its zeros need many passes.
    gzip -dc corpora/korkor/train.conllu.gz | sed 's/^# newdoc id = .*/&-again/' > korkor-again.conllu
    train_round 1 first --epochs 3 --encoder FacebookAI/xlm-roberta-base --adapter-rank 16 \
        --frozen-layers 6 --train gum=1/laws.jsonl --train korkor=korkor-again.conllu --
    first=first
fi
[ -e completed.jsonl ] ||
    python "$here/../complete.py" 2/novels.jsonl "$first" 3 ontonotes=completed.jsonl
sed 's/^{"doc_key": "/&again-/' 2/novels.jsonl > novels-again.jsonl
sed 's/^{"doc_key": "/&again-/' completed.jsonl > completed-again.jsonl
[ -e second ] || train_round 2 second --epochs 1 --init "$first" --train french=2/laws.jsonl \
    --train french=completed.jsonl --train gum=completed.jsonl \
    --train litbank=novels-again.jsonl --train french=completed-again.jsonl -- --lr 7e-4
fairseq-coref convert completed.jsonl 3/completed.jsonl --words 15000
train_round 3 multilingual --epochs 1 --init second --train french=3/laws.jsonl \
    --train french=3/completed.jsonl -- --lr 3e-4
python "$here/multilingual/schemes.py" multilingual
