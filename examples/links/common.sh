# What the experiments on Wikipedia links share. Each takes its data as NAME=PATH:
#   out=        a folder to work in
#   links=      a folder made by `fairseq-coref links`
#   vectors=    GloVe's or word2vec's
#   train= dev= a corpus with genres (in the paper, OntoNotes)
#   wikicoref=  its key
# pairs=N is the length of pretraining, and steps=N that of training. Only the last step is scored,
# since WikiCoref has no dev set. encoder=NAME adds a frozen encoder.
set -euo pipefail
pairs=1000000 steps=100000 encoder=''
for argument; do
    case ${argument%%=*} in
        out | links | vectors | train | dev | wikicoref | pairs | steps | encoder) declare "$argument" ;;
        *) echo "error: expected NAME=PATH as in common.sh, not $argument" >&2; exit 2 ;;
    esac
done
# Runs with other settings get another folder, as fairseq resumes whatever it finds.
pretrained=${out:?give out=FOLDER}/$pairs-pairs${encoder:+-$(basename "$encoder")}
here=$pretrained/$steps-steps
model=(--arch span_ranker --word-vectors "${vectors:?give vectors=FILE}" ${encoder:+--encoder "$encoder"})
mkdir -p "$here"

pretrain() {
    fairseq-train "${links:?give links=FOLDER}" --user-dir fairseq_coref --task coref_links "${model[@]}" \
        --optimizer adam --lr 1e-3 --clip-norm 5 --batch-size 32 --epoch-pairs "$pairs" --max-epoch 1 \
        --save-dir "$pretrained" --no-epoch-checkpoints --log-format simple >> "$pretrained/train.log"
    echo "Pairs of unseen entities: $(grep 'valid on' "$pretrained/train.log" | grep -o 'accuracy [0-9.]*' | tail -1)"
}

# train_both NAME CORPUS: without pretraining, and with it.
train_both() {
    local start flags
    # The one validation chooses nothing, so a training document will do.
    fairseq-coref convert "$2" "$here/$1-one.jsonl" --words 1
    for start in without with; do
        flags=(--max-update "$steps" --validate-after-updates "$steps")
        if [ $start = with ]; then flags+=(--finetune-from-model "$pretrained/checkpoint_last.pt"); fi
        fairseq-coref train "${model[@]}" --train "own=$2" --valid "own=$here/$1-one.jsonl" \
            --epochs 1000000 --out "$here/$1-$start" -- "${flags[@]}" > /dev/null
    done
}

# compare NAME dev|wikicoref [FLAGS OF SCORE]: score both models, and test the difference.
compare() {
    local start key=${!2:?give $2=PATH}
    for start in without with; do
        fairseq-coref resolve "$key" --model "$here/$1-$start" --out "$here/$1-$start-$2.jsonl"
    done
    fairseq-coref score "$key" "$here/$1"-{without,with}-"$2.jsonl" --no-singletons "${@:3}" |
        tee "$here/$1-on-$2.txt"
}
