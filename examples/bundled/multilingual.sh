#!/usr/bin/env bash
# Train `multilingual` from the bare encoder, into OUT/multilingual. Run it again to resume.
#   examples/bundled/multilingual.sh CORPORA OUT
# multilingual/README.md says what CORPORA holds, and how long each stage takes.
source "$(dirname "$0")/rounds.sh"
: "${ENCODER:=--encoder FacebookAI/xlm-roberta-base --frozen-layers 4 --adapter-rank 32 --}"

valid=(--valid={narc=dev/narc.jsonl,openboek=dev/openboek.jsonl,korkor=dev/korkor.conllu})
linked_only=ontonotes,german
languages=en=ontonotes,nl=openboek,hu=korkor,ja=wac,fr=french,de=german,eu=basque
languages+=,nb=narc,nn=narc,no=narc,id=indocoref,ms=indocoref,ko=koconovel
flags=(--language-schemes "$languages" --short-share 0.1)

[ -e words.json ] || python "$here/multilingual/corpora.py" corpora "$SHARE"
# The first scheme serves the languages that have none of their own. It sees the most languages,
# and marks every noun phrase.
gold=(--train=gum=gold/{gum.conllu,written.jsonl}
    --train=ontonotes=gold/{ontogum.conllu,written.jsonl,written-english.jsonl}
    --train=litbank=gold/{litbank,fr-litbank}.jsonl --train=wac=gold/{wac,wac-raw}.conllu
    --train=french=gold/{democrat,written-french}.jsonl --train=korkor=gold/korkor.conllu)
for scheme in gerdracor openboek narc indocoref koconovel german basque; do
    gold+=("--train=$scheme=gold/$scheme.jsonl")
done

if [ ! -e multilingual ]; then
    round first train 1 "${gold[@]}" $ENCODER "${flags[@]}"
    # Or it would take French fiction for a sign to mark only people and places.
    [ -e completed.jsonl ] ||
        python "$here/../complete.py" gold/fr-litbank.jsonl rounds/first 3 ontonotes=completed.jsonl
    round second train 1 --init rounds/first "${gold[@]/=gold/=more}" \
        --train={french,gum}=completed.jsonl -- --lr 7e-4 "${flags[@]}"
    # More of the languages that are furthest behind, and enough of the rest to keep them.
    round third train 1 --init rounds/second "${gold[@]/=gold/=thin}" --train=french=completed.jsonl \
        --train={korkor={gold,more}/korkor.conllu,openboek={gold,more}/openboek.jsonl} \
        --train={wac={gold,more}/wac-raw.conllu,indocoref=gold/indocoref.jsonl} \
        --train=gum=more/written.jsonl -- --lr 5e-4 "${flags[@]}"
    finish multilingual first second third
fi
