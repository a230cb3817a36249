#!/usr/bin/env bash
# Train the English models from bare encoders. Run it again to resume.
#   examples/bundled/english.sh CORPORA OUT [MODEL ...]
# It writes OUT/english-large, OUT/english and OUT/english-fast, or those that are named.
# english/README.md says what CORPORA holds, and how long each stage takes.
source "$(dirname "$0")/rounds.sh"
wanted=${*:3}
: "${wanted:=english-large english english-fast}"
: "${LARGE:=--encoder FacebookAI/roberta-large --frozen-layers 14 --adapter-rank 16 --}"
: "${BASE:=--encoder FacebookAI/roberta-base --encoder-layers 8 --frozen-layers 2 --adapter-rank 32 --}"
: "${FAST:=--encoder sentence-transformers/all-MiniLM-L6-v2 --adapter-rank 48 -- --word-size 256 --hidden-size 128 --top-antecedents 24}"
for model in $wanted; do
    [[ $model =~ ^english(-large|-fast)?$ ]] || { echo "There is no model $model to make." >&2; exit 1; }
done

# carry TEACHER FOLDER
carry() {
    [ -e "$2/done" ] || python "$here/english/carry.py" "$1" "$2" "$PROCESSES"
    touch "$2/done"
}

valid=(--valid ontonotes=dev/ontogum.conllu --valid gum=dev/gum.conllu) linked_only=ontonotes
gold=(--train ontonotes=gold/ontogum.conllu --train gum=gold/gum.conllu)
# An epoch sees GUM twice, as the slowest to learn, and the corrected passages too.
all_gold=("${gold[@]}" "${gold[@]}"
    --train litbank=gold/litbank.jsonl --valid litbank=dev/litbank.jsonl)

teacher() {
    # Without LitBank, from which it would learn to find only people and places in fiction.
    round large-1 train 3 "${gold[@]}" --train ontonotes=last/written.jsonl $LARGE
    carry rounds/large-1 carried-1
    round large-2 train 2 --init rounds/large-1 "${all_gold[@]}" --train ontonotes=last/written.jsonl \
        --train={ontonotes=carried-1/ontonotes,gum=carried-1/gum} \
        --train ontonotes=carried-1/ontonotes/corrected.jsonl -- --lr 7e-4
    # People's labels were a small part of that round, and LitBank's scheme was slow to come.
    head -n 20 carried-1/ontonotes/litbank.jsonl > last/litbank-ontonotes.jsonl
    round large-3 train 1 --init rounds/large-2 "${gold[@]}" --train litbank=gold/litbank.jsonl \
        --train ontonotes=last/litbank-ontonotes.jsonl --valid litbank=dev/litbank.jsonl -- --lr 3e-4
    finish english-large large-1 large-2 large-3
}

# student MODEL EPOCHS [FLAGS OF THE ENCODER]
student() {
    local corrected=(--train ontonotes=carried-2/ontonotes/corrected.jsonl)
    carry ./english-large carried-2
    round "$1-1" distil "$2" --teacher ./english-large --language en --singletons --labels labels \
        --texts=ontonotes=texts/{news,meetings,policies,technical}.jsonl \
        --texts={ontonotes,gum}=texts/{wikipedia,written}.jsonl \
        --texts={ontonotes,gum,litbank}=texts/novels.jsonl "${all_gold[@]}" --train ontonotes=gold/written.jsonl \
        --train={ontonotes=carried-2/ontonotes,gum=carried-2/gum} "${corrected[@]}" "${@:3}"
    # A long run on long texts unsettles some short ones, and leaves LitBank's scheme behind.
    for scheme in ontonotes gum; do
        head -n 20 "carried-2/$scheme/litbank.jsonl" > "last/litbank-$scheme.jsonl"
    done
    round "$1-2" train 1 --init "rounds/$1-1" "${gold[@]}" --train ontonotes=last/written.jsonl \
        --train={litbank=gold/litbank,ontonotes=last/litbank-ontonotes,gum=last/litbank-gum}.jsonl \
        "${corrected[@]}" --valid litbank=dev/litbank.jsonl -- --lr 3e-4
    finish "$1" "$1-1" "$1-2"
}

[ -e words.json ] || python "$here/english/corpora.py" corpora "$SHARE" ${CORRECTED:+"$CORRECTED"}
[ -e english-large ] || teacher
for model in $wanted; do
    [ -e "$model" ] || case $model in
        english) student english 2 $BASE ;;
        english-fast) student english-fast 2 $FAST ;;
    esac
done
