# fairseq-hydra-train --config-dir examples/hydra --config-name span_ranker task.data=DATA \
#     model.word_vectors=glove.txt
common:
  user_dir: fairseq_coref
  log_format: simple
task:
  _name: coref
  data: ???
model:
  _name: span_ranker
  word_vectors: ''
criterion:
  _name: coref
dataset:
  batch_size: 1
optimizer:
  _name: adam
lr_scheduler:
  _name: fixed
optimization:
  lr: [1e-3]
  clip_norm: 5
  max_epoch: 40
checkpoint:
  patience: 5
  best_checkpoint_metric: conll
  maximize_best_checkpoint_metric: true
  no_epoch_checkpoints: true
hydra:
  job:
    chdir: false  # so that paths mean what they do in the shell
