# The missense search of Li et al. 2022: their 70/30 split of variants, and their space. It starts from the
# shape that they published. README.md in this folder has the commands.
kind: snv
split: variant
validation: 0.3

model:
  gru: [16]
  dense: []

# Plain Adam, without the penalty and the weight averaging that metarnn adds by default.
training:
  l2: 0
  averaging: 0

search:
  trials: 60
  space:
    gru_layers: {min: 1, max: 3}
    gru_units: {min: 16, max: 128, step: 16}
    dense_layers: {min: 1, max: 4}  # counting the output
    dense_units: {min: 16, max: 128, step: 16}
    dropout: {min: 0.1, max: 0.5}
    learning_rate: {min: 1e-5, max: 1e-2, scale: log}
