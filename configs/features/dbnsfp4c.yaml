# For dbNSFP 4.1c to 4.3c, the branch for commercial use. See docs/features.md.
base: dbnsfp4
drop: [Polyphen2_HDIV_score, Polyphen2_HVAR_score, VEST4_score, CADD_raw, GenoCanyon_score]
