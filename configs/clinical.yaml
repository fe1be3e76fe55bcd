# The missense model for ACMG/AMP classification. Those rules count allele frequency separately (BA1, BS1, PM2),
# so evidence for PP3 and BP4 must not rest on it. A quarter of all codons is kept from training, for
# `metarnn evaluate` and `metarnn calibrate`. Everything else is as in snv.yaml.
kind: snv
frequency: false
holdout: 0.25
