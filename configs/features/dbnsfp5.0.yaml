# For dbNSFP 5.0a and 5.1a, which still have the first MutPred. See docs/features.md.
base: dbnsfp5
drop: [MutPred2_score, MutationTaster_rankscore]
features:
  - {name: MutPred_score, range: [0, 1], damaging: high}
  # From 5.0 this is the share of trees that vote deleterious, so it has a direction.
  - {name: MutationTaster_score, range: [0, 1], damaging: high, uses_frequency: true}
