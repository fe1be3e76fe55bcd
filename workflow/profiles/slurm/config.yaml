# Each rule declares its own threads, memory and time. Add your site's slurm_account or slurm_partition under
# default-resources if it needs them.
executor: slurm
jobs: 50
retries: 2
rerun-incomplete: true
latency-wait: 60
default-resources:
  mem_mb: 1000
  runtime: 30
