# The logistic model of Chen et al., EBioMedicine 2019, for their matrix of 222 ready-made features, taken as it is.
# Its pools leak the sequencing method. It is for comparing with other programs; to predict, use configs/tb.yaml.
traits: [RIF, INH, PZA, EMB, STR, CAP, AMK, MOXI, OFLX, KAN]
trait_groups:
  first_line: [RIF, INH, PZA, EMB]
  second_line: [STR, CAP, AMK, MOXI, OFLX, KAN]
features: {min_carriers: 1, pools: false, missing: 0.5}
model: logistic
logistic:
  C: [1e-5, 1.29155e-4, 1.66810e-3, 2.15443e-2, 0.278256, 3.59381, 46.4159, 599.484, 7742.64, 1e5]
cv: {folds: 10, repeats: 1}
