# What the recipes of the pointer models share. Each takes CORPORA and OUT first, and works in OUT.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in}
here=$(realpath "$(dirname "$0")")
source "$here/../quick-training.sh"
export ONEDNN_PRIMITIVE_CACHE_CAPACITY=512  # few lengths come again, and it searches all to drop one
: "${PROCESSES:=2}" "${SHARE:=1}"

# Relative paths, since a model's card records its commands.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

# round NAME COMMAND EPOCHS [FLAGS OF THE COMMAND] -- [FLAGS OF FAIRSEQ]
# It keeps the last checkpoint and not the best, so that the dev sets in `valid` choose nothing.
round() {
    local checkpoints=rounds/$1-best.training/checkpoints
    if [ ! -e "rounds/$1" ]; then
        fairseq-coref "$2" --out "rounds/$1-best" --epochs "${EPOCHS:-$3}" --device cpu \
            --processes "$PROCESSES" "${valid[@]}" \
            "${@:4}" --linked-only "$linked_only" --as-given --max-tokens 600 --batch-size 64 \
            --grouped-shuffling --save-interval-updates 200 --keep-interval-updates 1
        fairseq-coref export "$checkpoints/checkpoint_last.pt" "rounds/$1" --compact
    fi
    rm -rf "$checkpoints"
}

# finish MODEL ROUND ...
finish() {
    python "$here/$(basename "$0" .sh)/finish.py" "rounds/$1.unfinished" "$@"
    python "$here/calibrate.py" corpora "rounds/$1.unfinished"
    mv "rounds/$1.unfinished" "$1"
}
