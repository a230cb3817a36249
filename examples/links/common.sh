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
here=${out:?give out=FOLDER}/$pairs-pairs-$steps-steps${encoder:+-$(basename "$encoder")}
model=(--arch span_ranker --word-vectors "${vectors:?give vectors=FILE}" ${encoder:+--encoder "$encoder"})
mkdir -p "$here"

pretrain() {
    fairseq-train "${links:?give links=FOLDER}" --user-dir fairseq_coref --task coref_links "${model[@]}" \
        --optimizer adam --lr 1e-3 --clip-norm 5 --batch-size 32 --epoch-pairs "$pairs" --max-epoch 1 \
        --save-dir "$here/pretrained" --no-epoch-checkpoints --log-format simple >> "$here/pretrained.log"
    echo "Pairs of unseen entities: $(grep -o 'accuracy [0-9.]*' <(grep 'valid on' "$here/pretrained.log") | tail -1)"
}

# compare NAME TRAIN KEY [FLAGS OF SCORE]: train without pretraining and with it, and score both.
compare() {
    local start flags
    for start in without with; do
        flags=(--max-update "$steps" --validate-after-updates "$steps")
        if [ $start = with ]; then flags+=(--finetune-from-model "$here/pretrained/checkpoint_last.pt"); fi
        fairseq-coref train "${model[@]}" --train "own=$2" --valid "own=$3" --epochs 1000000 \
            --out "$here/$1-$start" -- "${flags[@]}" > /dev/null
        fairseq-coref resolve "$3" --model "$here/$1-$start" --out "$here/$1-$start.jsonl"
    done
    fairseq-coref score "$3" "$here/$1"-{without,with}.jsonl --no-singletons "${@:4}" | tee "$here/$1.txt"
}
