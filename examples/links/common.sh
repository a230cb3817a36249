# What the experiments on Wikipedia links share. Each takes its data and settings as NAME=VALUE,
# which README.md lists.
set -euo pipefail
pairs=100000 steps=100000 words=5000 seed=1 encoder='' arch=span_ranker dev='' test='' genres=''
for argument; do
    case ${argument%%=*} in
        out | links | vectors | train | dev | test | wikicoref) declare "$argument" ;;
        pairs | steps | words | seed | encoder | arch | genres) declare "$argument" ;;
        *) echo "error: expected NAME=VALUE as in README.md, not $argument" >&2; exit 2 ;;
    esac
done
if [ -z "$dev$test" ]; then echo "error: give dev=PATH, test=PATH or both." >&2; exit 2; fi
model=(--arch "$arch" ${encoder:+--encoder "$encoder"})
if [ "$arch" = pointer ]; then
    : "${encoder:?give encoder=NAME}"
    optimizer=(--optimizer two_rate_adam --lr 3e-4 --encoder-lr-scale 0.2 --clip-norm 1)
    length=(--max-update "$steps" --warmup-updates $((steps / 20 + 1)) --total-num-update $((steps + 1)))
else
    model+=(--word-vectors "${vectors:?give vectors=FILE}")
    optimizer=(--optimizer adam --lr 1e-3 --clip-norm 5)
    length=(--max-update "$steps")
fi
# Runs with other settings get another folder, as fairseq resumes whatever it finds. The runs
# without pretraining serve every set of links.
models=${out:?give out=FOLDER}/$arch${encoder:+-$(basename "$encoder")}
with=with-$(basename "${links:?give links=FOLDER}")-$pairs
pretrained=$models/pretrained-$with here=$models/$steps-steps/seed-$seed
mkdir -p "$pretrained" "$here"

# Until three validations in a row, on entities that it has not seen, bring no gain.
pretrain() {
    # Patience starts anew with each run, so a finished one must not run again.
    if [ ! -e "$pretrained/chosen.pt" ]; then
        fairseq-train "$links" --user-dir fairseq_coref --task coref_links "${model[@]}" \
            "${optimizer[@]}" --batch-size 32 --epoch-pairs "$pairs" --patience 3 \
            --best-checkpoint-metric accuracy --maximize-best-checkpoint-metric \
            --save-dir "$pretrained" --no-epoch-checkpoints --log-format simple >> "$pretrained/train.log"
        ln -s checkpoint_best.pt "$pretrained/chosen.pt"
    fi
    echo "Pairs of unseen entities: $(grep -o 'best_accuracy [0-9.]*' "$pretrained/train.log" | tail -1)"
}

# train_both NAME CORPUS: without pretraining, and with it.
train_both() {
    local start flags
    # The one validation chooses nothing, so a training document will do.
    fairseq-coref convert "$2" "$here/$1-one.jsonl" --words 1
    for start in without "$with"; do
        flags=("${length[@]}" --validate-after-updates "$steps")
        if [ "$start" != without ]; then flags+=(--finetune-from-model "$pretrained/chosen.pt"); fi
        fairseq-coref train "${model[@]}" --train "own=$2" --valid "own=$here/$1-one.jsonl" \
            --epochs 1000000 --seed "$seed" --out "$here/$1.$start" -- "${flags[@]}" > /dev/null
    done
}

# compare NAME dev|test|wikicoref [FLAGS OF SCORE]: score both models, and test the difference.
compare() {
    local start stem key=${!2:?give $2=PATH}
    for start in without "$with"; do
        stem=$here/$1.$start.$2
        fairseq-coref resolve "$key" --model "$here/$1.$start" --out "$stem.jsonl"
        fairseq-coref score "$key" "$stem.jsonl" --no-singletons --json > "$stem.scores.json"
    done
    echo "== trained on $1, scored on $2"
    fairseq-coref score "$key" "$here/$1".{without,"$with"}."$2.jsonl" --no-singletons "${@:3}" |
        tee "$stem.txt"
}

# compare_on_corpus NAME [FLAGS OF SCORE]: on whichever of dev and test was given.
compare_on_corpus() {
    local subset
    for subset in ${dev:+dev} ${test:+test}; do compare "$1" $subset "${@:2}"; done
}
