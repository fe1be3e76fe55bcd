# The 28 features of MetaRNN, for dbNSFP 4.1a to 4.3a. See docs/features.md.
features:
  - {name: SIFT_score, range: [0, 1], damaging: low}
  - {name: Polyphen2_HDIV_score, range: [0, 1], damaging: high}
  - {name: Polyphen2_HVAR_score, range: [0, 1], damaging: high}
  # MutationTaster_score is the confidence in either call; the converted column has a direction.
  # The call is automatic for known polymorphisms.
  - {name: MutationTaster_converted_rankscore, range: [0, 1], damaging: high, uses_frequency: true}
  - {name: MutationAssessor_score, range: [-10, 10], damaging: high}
  - {name: PROVEAN_score, range: [-20, 20], damaging: low}
  - {name: VEST4_score, range: [0, 1], damaging: high}
  - {name: M-CAP_score, range: [0, 1], damaging: high}
  - {name: MutPred_score, range: [0, 1], damaging: high}
  - {name: MVP_score, range: [0, 1], damaging: high}
  - {name: PrimateAI_score, range: [0, 1], damaging: high}
  - {name: DEOGEN2_score, range: [0, 1], damaging: high}
  - {name: CADD_raw, range: [-40, 60], damaging: high}
  - {name: fathmm-XF_coding_score, range: [0, 1], damaging: high}
  - {name: Eigen-raw_coding, range: [-10, 10], damaging: high}
  - {name: GenoCanyon_score, range: [0, 1], damaging: high}
  - {name: GERP++_RS, range: [-20, 10], damaging: high}
  - {name: phyloP100way_vertebrate, range: [-25, 15], damaging: high}
  - {name: phyloP30way_mammalian, range: [-25, 5], damaging: high}
  - {name: phyloP17way_primate, range: [-25, 5], damaging: high}
  - {name: phastCons100way_vertebrate, range: [0, 1], damaging: high}
  - {name: phastCons30way_mammalian, range: [0, 1], damaging: high}
  - {name: phastCons17way_primate, range: [0, 1], damaging: high}
  - {name: SiPhy_29way_logOdds, range: [-5, 50], damaging: high}
  - name: 1000Gp3
    frequency: true
    columns: [1000Gp3_AFR_AF, 1000Gp3_AMR_AF, 1000Gp3_EAS_AF, 1000Gp3_SAS_AF, 1000Gp3_EUR_AF]
  - name: ExAC
    frequency: true
    columns: [ExAC_AFR_AF, ExAC_AMR_AF, ExAC_EAS_AF, ExAC_SAS_AF, ExAC_NFE_AF]
  - name: gnomAD_exomes
    frequency: true
    columns: [gnomAD_exomes_AFR_AF, gnomAD_exomes_AMR_AF, gnomAD_exomes_EAS_AF, gnomAD_exomes_SAS_AF,
              gnomAD_exomes_NFE_AF]
  - name: gnomAD_genomes
    frequency: true
    columns: [gnomAD_genomes_AFR_AF, gnomAD_genomes_AMR_AF, gnomAD_genomes_EAS_AF, gnomAD_genomes_SAS_AF,
              gnomAD_genomes_NFE_AF]

# Stored where the release has them, to compare against. Never model inputs.
comparisons:
  - {name: MetaRNN_score, range: [0, 1], damaging: high, uses_frequency: true}
  - {name: REVEL_score, range: [0, 1], damaging: high}
  - {name: ClinPred_score, range: [0, 1], damaging: high, uses_frequency: true}
