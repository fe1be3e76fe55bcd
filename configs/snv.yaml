# The missense model, in the published shape: one bidirectional GRU of 16 units and a sigmoid.
# Every value here is the default. docs/training.md describes them, and the keys that are not shown.
kind: snv
seed: 1
split: codon
validation: 0.3
holdout: 0

model:
  gru: [16]
  dense: []
  dropout: 0.1
  ensemble: 1

training:
  learning_rate: 0.005
  batch_size: auto
  epochs: 200
  patience: 15
  l2: 5
  averaging: 3
