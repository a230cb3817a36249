#!/usr/bin/env bash
# Train `multilingual`.
#   examples/multilingual.sh CORPORA OUT
# CORPORA holds gum/, ontogum/, litbank/, fr-litbank/, democrat-legal/, gerdracor/, openboek/,
# korkor/ and wac/.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in}
here=$(realpath "$(dirname "$0")")
source "$here/quick-training.sh"
source "$here/gum-genres.sh"

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

for corpus in gum ontogum; do
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus.conllu" \
        --without-genres "${restricted_genres[@]}" --words 55000
done
python "$here/multilingual_corpora.py" corpora .
# KorKor is small, and its zeros need many passes.
gzip -dc corpora/korkor/train.conllu.gz | sed 's/^# newdoc id = .*/&-again/' > korkor-again.conllu

# The first scheme serves the languages that have none of their own. It sees the most languages,
# and marks every noun phrase.
fairseq-coref train --out multilingual --encoder FacebookAI/xlm-roberta-base \
    --adapter-rank 16 --frozen-layers 6 --epochs "${EPOCHS:-3}" --compact --lenient \
    --train gum=gum.conllu --train gum=laws.jsonl --train gum=written-others.jsonl \
    --train ontonotes=ontogum.conllu --train ontonotes=written-english.jsonl \
    --train ontonotes=written-others.jsonl \
    --train litbank=novels.jsonl \
    --train gerdracor=corpora/gerdracor \
    --train openboek=corpora/openboek/train --valid openboek=corpora/openboek/dev \
    --train korkor=corpora/korkor/train.conllu.gz --train korkor=korkor-again.conllu \
    --valid korkor=corpora/korkor/dev.conllu.gz \
    --train wac=wac.conllu \
    -- --language-schemes en=ontonotes,nl=openboek,hu=korkor,ja=wac --linked-only ontonotes \
    --as-given --short-share 0.1 --max-tokens 600 --batch-size 64
python "$here/multilingual_schemes.py" multilingual
