# For dbNSFP 4.0a, whose gnomAD genomes have no South Asian population. See docs/features.md.
base: dbnsfp4
features:
  - name: gnomAD_genomes
    frequency: true
    columns: [gnomAD_genomes_AFR_AF, gnomAD_genomes_AMR_AF, gnomAD_genomes_EAS_AF, gnomAD_genomes_NFE_AF]
