# For dbNSFP 5.2c, the branch for commercial use. See docs/features.md.
base: dbnsfp5
drop: [Polyphen2_HDIV_score, Polyphen2_HVAR_score, VEST4_score, M-CAP_score, CADD_raw]
