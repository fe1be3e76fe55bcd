# Copy this and fill in the first two. The other values shown are the defaults.

dbnsfp: dbNSFP4.3a_variant.chr*.gz  # a pattern or a list; each file holds whole chromosomes
clinvar: clinvar.vcf.gz

output: results
metarnn: metarnn   # the program, as every node finds it
features: dbnsfp4  # a feature file, or the name of a shipped one
label_options: []  # for `metarnn dataset`, such as [--min-stars, 2]

training: snv      # a training config, or the name of a shipped one; one with `search:` runs the search
set: []            # changes to it, such as [seed=2]
train_device: cpu  # cuda asks the cluster for a GPU
train_minutes: 480

shards: 8
score_device: cpu
score_minutes: 240  # for each shard
text: true          # also write scores.tsv.gz

# gpu_partition: gpu  # where GPU jobs go, if not to the default partition
