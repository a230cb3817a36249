# What the English models' recipes share. Each takes: CORPORA OUT [START]
# CORPORA holds gum/ and ontogum/ with {train,dev}.conllu.gz, and litbank-quotes/ with
# {train,dev}.jsonl.gz. START is a model to go on from, in place of the bare encoder.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in} start=${3:-}
here=$(realpath "$(dirname "$0")")
source "$here/../quick-training.sh"

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

source "$here/../gum-genres.sh"
for corpus in gum ontogum; do
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus-train.conllu" \
        --without-genres "${restricted_genres[@]}"
done
fairseq-coref convert corpora/gum/dev.conllu.gz gum-few.conllu --words 3000
python "$here/corpora.py" corpora .

# train_english NAME EPOCHS [FLAGS OF TRAIN] -- [FLAGS OF FAIRSEQ]
train_english() {
    fairseq-coref train --out "$1" --epochs "$2" --compact \
        --train ontonotes=ontogum-train.conllu --train ontonotes=written-train.jsonl \
        --train gum=gum-train.conllu --train litbank=litbank-train.jsonl \
        --valid ontonotes=written-dev.jsonl --valid gum=gum-few.conllu "${@:3}" \
        --linked-only ontonotes --as-given --max-tokens 600 --batch-size 64
}
