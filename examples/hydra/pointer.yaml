# fairseq-hydra-train --config-dir examples/hydra --config-name pointer task.data=DATA
common:
  user_dir: fairseq_coref
  log_format: simple
task:
  _name: coref
  data: ???
model:
  _name: pointer
  encoder: sentence-transformers/all-MiniLM-L12-v2
criterion:
  _name: coref
dataset:
  batch_size: 1
optimizer:
  _name: two_rate_adam
  encoder_lr_scale: 0.2
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 40
optimization:
  lr: [1e-3]
  clip_norm: 1
  max_update: 900  # the rate falls to zero there
checkpoint:
  best_checkpoint_metric: conll
  maximize_best_checkpoint_metric: true
  no_epoch_checkpoints: true
hydra:
  job:
    chdir: false  # so that paths mean what they do in the shell
