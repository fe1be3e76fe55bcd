# For dbNSFP 5.2a, and later releases that keep its columns. See docs/features.md.
base: dbnsfp4.4
drop: [MutationTaster_converted_rankscore, MutPred_score, GenoCanyon_score, SiPhy_29way_logOdds,
       ExAC, gnomAD_exomes, gnomAD_genomes]
features:
  - {name: MutationAssessor_score, range: [-20, 20], damaging: high}
  - {name: MutationTaster_rankscore, range: [0, 1], damaging: high, uses_frequency: true}
  - {name: MutPred2_score, range: [0, 1], damaging: high}
  - {name: AlphaMissense_score, range: [0, 1], damaging: high}
  - {name: ESM1b_score, range: [-50, 25], damaging: low}
  - name: gnomAD4
    frequency: true
    columns: [gnomAD4.1_joint_AFR_AF, gnomAD4.1_joint_AMR_AF, gnomAD4.1_joint_EAS_AF, gnomAD4.1_joint_SAS_AF,
              gnomAD4.1_joint_NFE_AF]
