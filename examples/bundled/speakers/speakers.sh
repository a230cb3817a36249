#!/usr/bin/env bash
# speakers.sh CORPORA WORDNET WORK: rebuild the word lists and the weights of who speaks, in place.
# CORPORA holds novels/ and litbank-quotes/. WORDNET is WordNet 3.0's folder with data.noun, which
# Debian's wordnet-base puts in /usr/share/wordnet. It takes nine minutes on one core.
# A novel whose file is in WORK is not read again.
set -euo pipefail
corpora=${1:?the folder of corpora} wordnet=${2:?WordNet} work=${3:?a folder to work in}
here=$(dirname "$0")

python "$here/words.py" "$corpora" "$wordnet"
python "$here/read.py" "$corpora" "$work"
python "$here/train.py" "$corpora" "$work"
