#!/usr/bin/env bash
# Train Tex2kor from scratch with the paper's sizes, and score it.
#   examples/tex2kor.sh TRAIN DEV OUT [TEST]
# GUM: train.conllu.gz and dev.conllu.gz.
set -euo pipefail
train=${1:?the training corpus} dev=${2:?the dev corpus} out=${3:?a folder to work in} test=${4:-}

fairseq-coref prepare --train "$train" --valid "$dev" ${test:+--test "$test"} \
    --out "$out/data" --sentences 2 --bpe 8000

fairseq-train "$out/data" --user-dir fairseq_coref --task coref --arch tex2kor \
    --optimizer adam --lr 5e-4 --clip-norm 1 --max-tokens 1500 --max-tokens-valid 8000 \
    --best-checkpoint-metric conll --maximize-best-checkpoint-metric \
    --max-epoch "${EPOCHS:-12}" \
    --save-dir "$out/checkpoints" --no-epoch-checkpoints --log-format simple

# evaluate SUBSET KEY PREFIX_OF_FILES
evaluate() {
    fairseq-generate "$out/data" --user-dir fairseq_coref --task coref --gen-subset "$1" \
        --path "$out/checkpoints/checkpoint_best.pt" --beam "${BEAM:-1}" > "$out/$3generate.log"
    fairseq-coref merge "$out/$3generate.log" --data "$out/data" --subset "$1" --out "$out/$3predicted.conllu"
    fairseq-coref score "$2" "$out/$3predicted.conllu"
}
evaluate valid "$dev" ''
if [ -n "$test" ]; then evaluate test "$test" test-; fi
