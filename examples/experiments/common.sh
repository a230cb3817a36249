# What the Tex2kor experiments share. Each takes its corpora and settings as NAME=VALUE, which
# README.md lists.
set -euo pipefail
test='' steps=0 wait=2000 every=250 batch='' pairs=all decoding=free start=random seed=1
for argument; do
    case ${argument%%=*} in
        out | dev | test | small | web | memory | second | large) declare "$argument" ;;
        steps | wait | every | batch | pairs | decoding | start | seed) declare "$argument" ;;
        *) echo "error: expected NAME=VALUE as in README.md, not $argument" >&2; exit 2 ;;
    esac
done
here=${out:?give out=FOLDER}/$(basename "$0" .sh)
if [ "$seed" != 1 ]; then here+=-seed-$seed; fi
task=("$here/data" --user-dir fairseq_coref --task coref)
if [ "$decoding" = free ]; then task+=(--free-decoding); fi

# experiment BATCH_SIZE "CORPUS..." [FLAGS OF PREPARE]
experiment() {
    local size=${batch:-$1} corpora=($2) flags=("${@:3}") corpus
    for corpus in "${corpora[@]}"; do flags+=(--train "$corpus=${!corpus:?give $corpus=PATH}"); done

    # fairseq resumes whatever it finds, so a run with other settings must not be in its way.
    local settings="${flags[*]} ${dev:?give dev=PATH} $size $steps $decoding $start"
    if [ "$steps" = 0 ]; then settings+=" $wait $every"; fi
    if [ -e "$here/checkpoints" ] && [ "$(cat "$here/settings")" != "$settings" ]; then
        echo "error: $here holds a run with other settings. Remove it, or give another out=." >&2
        exit 1
    fi
    mkdir -p "$here" && echo "$settings" > "$here/settings"

    fairseq-coref prepare --out "$here/data" --sentences 2 --lenient "${flags[@]}" \
        --valid "${corpora[0]}=$dev" ${test:+--test "${corpora[0]}=$test"}
    # Patience starts anew with each run, so asking for test= later would train further.
    if [ ! -e "$here/checkpoints/chosen.pt" ]; then train "$size"; fi
    evaluate valid "$dev" ''
    if [ -n "$test" ]; then evaluate test "$test" test-; fi
}

# train BATCH_SIZE
train() {
    local flags=(--max-update "$steps" --disable-validation --save-interval 1000000) chosen=last
    if [ "$steps" = 0 ]; then
        # An epoch of a small corpus is a few updates, and CoNLL is 0 for hundreds of them while the
        # loss falls. So validation waits, and then comes after enough epochs to show a gain.
        local windows=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["subsets"]["train"]["windows"])' \
            < "$here/data/manifest.json")
        local updates=$(((windows + $1 - 1) / $1))
        local epochs=$(((every + updates - 1) / updates))
        flags=(--patience 5 --validate-after-updates "$wait" --validate-interval "$epochs" --save-interval "$epochs")
        chosen=best
    fi
    if [ "$start" = diagonal ]; then flags+=(--diagonal-start); fi
    fairseq-train "${task[@]}" --arch tex2kor --as-given --seed "$seed" \
        --optimizer adam --lr 5e-4 --batch-size "$1" --batch-size-valid 128 "${flags[@]}" \
        --best-checkpoint-metric conll --maximize-best-checkpoint-metric \
        --save-dir "$here/checkpoints" --no-epoch-checkpoints --log-format simple >> "$here/train.log"
    ln -s "checkpoint_$chosen.pt" "$here/checkpoints/chosen.pt"
}

# evaluate SUBSET KEY PREFIX_OF_FILES
evaluate() {
    fairseq-generate "${task[@]}" --gen-subset "$1" --beam 1 --batch-size 128 \
        --path "$here/checkpoints/chosen.pt" > "$here/$3generate.log"
    fairseq-coref merge "$here/$3generate.log" --data "$here/data" --subset "$1" --out "$here/$3predicted.jsonl"
    echo "== $2"
    fairseq-coref score --lenient "$2" "$here/$3predicted.jsonl" | tee "$here/$3scores.txt"
    fairseq-coref score --lenient --json "$2" "$here/$3predicted.jsonl" > "$here/$3scores.json"
}
