#!/usr/bin/env bash
# Train on one corpus and score the other, in both directions.
source "$(dirname "$0")/common.sh"
pretrain
compare to-wikicoref "${train:?give train=PATH}" "${wikicoref:?give wikicoref=PATH}"
compare from-wikicoref "$wikicoref" "${dev:?give dev=PATH}"
