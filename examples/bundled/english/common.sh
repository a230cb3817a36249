# What the English models' recipes share. Each takes: CORPORA OUT [START]
# CORPORA holds gum/ and ontogum/ with {train,dev}.conllu.gz, litbank-quotes/ with {train,dev}.jsonl.gz,
# novels/, wikipedia/, and wikicoref/, whose articles are left out.
# START is a model to go on from, in place of the bare encoder.
set -euo pipefail
corpora=$(realpath "${1:?the folder of corpora}") out=${2:?a folder to work in} start=${3:-}
here=$(realpath "$(dirname "$0")")
source "$here/../../quick-training.sh"

# Relative paths, since the model's card records the command.
mkdir -p "$out" && cd "$out" && ln -sfn "$corpora" corpora

source "$here/../gum-genres.sh"
for corpus in gum ontogum; do
    fairseq-coref convert "corpora/$corpus/train.conllu.gz" "$corpus-train.conllu" \
        --without-genres "${restricted_genres[@]}"
done
fairseq-coref convert corpora/gum/dev.conllu.gz gum-few.conllu --words 3000
python "$here/corpora.py" corpora .
flags=(--linked-only ontonotes --as-given --max-tokens 600 --batch-size 64)

# prepare_texts [TEXTS ...]
# The fiction that every recipe trains on, and the named texts for a teacher to label.
prepare_texts() {
    python "$here/teacher_texts.py" corpora . "$@"
    [ -e fiction-ontonotes.jsonl ] || python "$here/../../complete.py" fiction.jsonl english 1 \
        gum=fiction-gum.jsonl ontonotes=fiction-ontonotes.jsonl
}

# on_english COMMAND NAME EPOCHS [FLAGS OF THE COMMAND] -- [FLAGS OF FAIRSEQ]
# The recipe sets `written` to one of the files that corpora.py makes of the written corpus.
on_english() {
    fairseq-coref "$1" --out "$2" --epochs "$3" --compact \
        --train ontonotes=ontogum-train.conllu --train "ontonotes=$written" \
        --train gum=gum-train.conllu --train litbank=litbank-train.jsonl \
        --train ontonotes=fiction-ontonotes.jsonl --train gum=fiction-gum.jsonl \
        --valid ontonotes=written-dev.jsonl --valid gum=gum-few.conllu "${@:4}" "${flags[@]}"
}

# finish_english START NAME
# A long run on long texts unsettles some short ones. The corpora here only keep it from forgetting.
finish_english() {
    fairseq-coref convert gum-train.conllu gum-last.conllu --words 40000
    fairseq-coref convert ontogum-train.conllu ontogum-last.conllu --words 40000
    fairseq-coref convert litbank-train.jsonl litbank-last.jsonl --words 50000
    fairseq-coref train --out "$2" --init "$1" --epochs 1 --compact \
        --train ontonotes=ontogum-last.conllu --train ontonotes=written-last.jsonl \
        --train gum=gum-last.conllu --train litbank=litbank-last.jsonl \
        --train ontonotes=fiction-ontonotes.jsonl --train gum=fiction-gum.jsonl \
        --valid ontonotes=written-dev.jsonl --valid gum=gum-few.conllu -- --lr 2e-4 "${flags[@]}"
}
