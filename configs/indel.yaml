# The model for in-frame indels, in the published shape: bidirectional GRUs of 16 and 128 units, and a sigmoid.
# Its data come from `metarnn dataset --kind indel`. All else is as in snv.yaml; see docs/indels.md.
kind: indel

model:
  gru: [16, 128]
  dense: []
