# An example of a user's own table: the ClinVar variants with which Pejaver et al. (2022) calibrated
# predictors for ClinGen. The same table serves as --labels. See docs/features.md.
assembly: GRCh37
features:
  - {name: SIFT_score, range: [0, 1], damaging: low}
  - {name: FATHMM_score, range: [-25, 20], damaging: low}
  - {name: VEST4_score, range: [0, 1], damaging: high}
  - {name: REVEL_score, range: [0, 1], damaging: high}
  - {name: GERP++_RS, range: [-20, 10], damaging: high}
  - {name: phyloP100way_vertebrate, range: [-25, 15], damaging: high}
  - {name: EA_1.0, range: [0, 1], damaging: high}
  - {name: BayesDel_nsfp33a_noAF, range: [-2, 2], damaging: high}
  - {name: MutPred2.0_score, range: [0, 1], damaging: high}
  - {name: CADDv1.6_PHRED, range: [0, 100], damaging: high}
  - {name: pph2_prob, range: [0, 1], damaging: high}
  - {name: MPC_score, range: [0, 6], damaging: high}
  - {name: PrimateAI_score, range: [0, 1], damaging: high}
  - {name: MAF, frequency: true}

# A column may be both a feature and a comparison.
comparisons:
  - {name: REVEL_score, range: [0, 1], damaging: high}
  - {name: BayesDel_nsfp33a_noAF, range: [-2, 2], damaging: high}
