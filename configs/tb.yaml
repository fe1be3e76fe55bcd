# Drug resistance of M. tuberculosis, after Chen et al., EBioMedicine 2019. docs/phenotype.md describes each key.
seed: 1

traits: [RIF, INH, PZA, EMB, STR, CAP, AMK, MOXI, OFLX, KAN]
trait_groups:
  first_line: [RIF, INH, PZA, EMB]
  second_line: [STR, CAP, AMK, MOXI, OFLX, KAN]
labels:
  positive: [resistant, R, I]
  negative: [susceptible, S]

# Names are as SNP_CN_761155_C1349T_S450L_rpoB: type, class, position and change, then residues and genes in any order.
names:
  types: [SNP, INS, DEL]
  # What follows the change is spelt in several ways: ..._C15T_promoter_fabG1 is ..._C15T_promoter_fabG1-inhA.
  identity: 4
  # The change may have its place in the gene, as in C1349T, or not, as in CT.
  letters_only: 4
  # The published matrix's own pools count "not sequenced" as "present".
  ignore_endings: [_snp, _indel]

# A region between genes goes by the first that its name holds, so the neighbours of the resistance genes are here too.
genes: [acpM, ahpC, alr, ddl, dfrA, eis, embA, embB, embC, ethA, fabG1, gid, gyrA, gyrB, inhA, iniA, iniB, iniC, kasA,
        katG, menG, murA, ndh, "oxyR'", pncA, polA, rpoB, rpsA, rpsL, rrl, rrs, Rv2415c, thyA, tlyA]

# The paper's classes: first by the codes in its names, then by the terms of bcftools csq and SnpEff.
classes:
  - {name: NC_indel, any: [P, I, upstream_gene], and_any: [INS, DEL]}
  - {name: NC_snp, any: [P, I, upstream_gene]}
  - {name: F_indel, any: [F, CF, frameshift]}
  - name: NF_indel  # also any change in rrs and rrl
    any: [CI, N, NF, inframe_insertion, inframe_deletion, inframe_altering, conservative_inframe_insertion,
          conservative_inframe_deletion, disruptive_inframe_insertion, disruptive_inframe_deletion, non_coding,
          non_coding_transcript_exon, intragenic]
  - {name: C_snp, any: [CN, CZ, CD, ND, NI, missense, stop_gained, stop_lost, start_lost]}

features:
  min_carriers: 30
  min_pool_carriers: 1
  missing: mean

model: average
logistic:
  C: [0.03, 0.1, 0.3, 1, 3, 10, 30]
network:
  layers: [128, 128]
  dropout: 0.5
  training: {learning_rate: 0.003, batch_size: 128, epochs: 60, patience: 5, l2: 0.1}

cv: {folds: 10, repeats: 5}
