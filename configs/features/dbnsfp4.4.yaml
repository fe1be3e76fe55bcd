# For dbNSFP 4.4a to 4.9a, which align 470 mammals where earlier releases had 30. See docs/features.md.
base: dbnsfp4
drop: [phyloP30way_mammalian, phastCons30way_mammalian]
features:
  - {name: phyloP470way_mammalian, range: [-25, 20], damaging: high}
  - {name: phastCons470way_mammalian, range: [0, 1], damaging: high}
comparisons:
  - {name: AlphaMissense_score, range: [0, 1], damaging: high}
