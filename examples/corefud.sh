#!/usr/bin/env bash
# From a CorefUD release to one model for all its treebanks, their CRAC scores, and a submission.
#   examples/corefud.sh COREFUD OUT [FLAGS OF TRAIN]
# COREFUD holds NAME-corefud-train.conllu and NAME-corefud-dev.conllu at any depth, and any blind
# NAME-corefud-test.conllu. The empty nodes of dev and test are taken as given.
set -euo pipefail
corefud=${1:?the folder of CorefUD} out=${2:?a folder to work in}

# files SUBSET: a treebank's name and its file, on each line. Some years have minidev and minitest.
files() {
    find -L "$corefud" -name "*-corefud-$1.conllu" -o -name "*-corefud-mini$1.conllu" |
        sed -E 's#.*/([^/]*)-corefud-[a-z]+\.conllu$#\1 &#' | sort | sort -s -u -k1,1
}

corpora=()
while read -r name file; do corpora+=(--train "$name=$file"); done < <(files train)
if [ ${#corpora[@]} = 0 ]; then echo "error: $corefud has no NAME-corefud-train.conllu." >&2; exit 1; fi
while read -r name file; do corpora+=(--valid "$name=$file"); done < <(files dev)
fairseq-coref train "${corpora[@]}" --out "$out/model" "${@:3}"

for subset in dev test; do
    while read -r name file; do
        fairseq-coref resolve "$file" --model "$out/model" --scheme "$name" --language "${name%%_*}" \
            --out "$out/$subset/$(basename "$file")"
    done < <(files $subset)
    if [ -d "$out/$subset" ]; then (cd "$out/$subset" && python -m zipfile -c "../$subset.zip" ./*.conllu); fi
done

echo "== CoNLL F1 on dev, which chose the epoch, with the settings of the CRAC shared tasks"
files dev | while read -r name file; do
    fairseq-coref score --crac --json "$file" "$out/dev/$(basename "$file")" |
        python -c 'import json, sys; print(sys.argv[1], json.load(sys.stdin)["conll"])' "$name"
done | awk '{ printf "%-24s %6.2f\n", $1, $2; sum += $2 } END { if (NR) printf "%-24s %6.2f\n", "mean", sum / NR }' |
    tee "$out/scores.txt"
