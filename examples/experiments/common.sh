# What the Tex2kor experiments share. Each takes its corpora as NAME=PATH:
#   out=     a folder to work in
#   dev=     what is scored, and what chooses the checkpoint (in the paper, EPEC-KORREF's dev)
#   small=   the annotated corpus (EPEC-KORREF's train)
#   web=     the smaller pseudo-labelled corpus (Elhuyar Web)
#   memory=  the larger one (Elhuyar QTLeap)
#   second=  an annotated corpus of another language (PreCo)
#   large=   the corpus of esp0 (PreCo)
# steps=N stops after N updates, batch=N replaces the paper's batch sizes, pairs=N caps the pairs
# of a document, decoding=constrained replaces the paper's free decoding, and start=diagonal its
# random attention, which needs several times the updates.
set -euo pipefail
steps=0 batch='' pairs=all decoding=free start=random
for argument; do
    case ${argument%%=*} in
        out | dev | small | web | memory | second | large | steps | batch | pairs | decoding | start)
            declare "$argument" ;;
        *) echo "error: expected NAME=PATH as in common.sh, not $argument" >&2; exit 2 ;;
    esac
done

# experiment BATCH_SIZE "CORPUS..." [FLAGS OF PREPARE]
experiment() {
    local size=${batch:-$1} corpora=($2) flags=("${@:3}") corpus task=(--user-dir fairseq_coref --task coref)
    local here=${out:?give out=FOLDER}/$(basename "$0" .sh) scored=best
    local training=(--patience 5)
    for corpus in "${corpora[@]}"; do flags+=(--train "$corpus=${!corpus:?give $corpus=PATH}"); done
    if [ "$decoding" = free ]; then task+=(--free-decoding); fi
    if [ "$steps" != 0 ]; then  # then only the last step is scored
        training=(--max-update "$steps" --disable-validation --save-interval 1000000) scored=last
    fi
    if [ "$start" = diagonal ]; then training+=(--diagonal-start); fi

    # fairseq resumes whatever it finds, so a run with other settings must not be in its way.
    local settings="${flags[*]} $dev $size $steps $decoding $start"
    if [ -e "$here/checkpoints" ] && [ "$(cat "$here/settings")" != "$settings" ]; then
        echo "error: $here holds a run with other settings. Remove it, or give another out=." >&2
        exit 1
    fi
    mkdir -p "$here" && echo "$settings" > "$here/settings"

    fairseq-coref prepare --out "$here/data" --sentences 2 --lenient \
        --valid "${corpora[0]}=${dev:?give dev=PATH}" "${flags[@]}"
    fairseq-train "$here/data" "${task[@]}" --arch tex2kor --as-given \
        --optimizer adam --lr 5e-4 --batch-size "$size" --batch-size-valid 128 "${training[@]}" \
        --best-checkpoint-metric conll --maximize-best-checkpoint-metric \
        --save-dir "$here/checkpoints" --no-epoch-checkpoints --log-format simple > "$here/train.log"
    fairseq-generate "$here/data" "${task[@]}" --gen-subset valid --beam 1 --batch-size 128 \
        --path "$here/checkpoints/checkpoint_$scored.pt" > "$here/generate.log"
    fairseq-coref merge "$here/generate.log" --data "$here/data" --subset valid --out "$here/predicted.jsonl"
    fairseq-coref score --lenient "$dev" "$here/predicted.jsonl" | tee "$here/scores.txt"
}
