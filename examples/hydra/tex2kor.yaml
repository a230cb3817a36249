# fairseq-hydra-train --config-dir examples/hydra --config-name tex2kor task.data=DATA
# DATA is from `fairseq-coref prepare --sentences 2`.
common:
  user_dir: fairseq_coref
  log_format: simple
task:
  _name: coref
  data: ???
model:
  _name: tex2kor
  diagonal_start: true
criterion:
  _name: cross_entropy
dataset:
  max_tokens: 1500
  validate_after_updates: 300
optimizer:
  _name: adam
lr_scheduler:
  _name: fixed
optimization:
  lr: [5e-4]
  clip_norm: 1
checkpoint:
  patience: 4
  best_checkpoint_metric: conll
  maximize_best_checkpoint_metric: true
  no_epoch_checkpoints: true
hydra:
  job:
    chdir: false  # so that paths mean what they do in the shell
