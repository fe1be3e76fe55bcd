#!/usr/bin/env bash
# The Snakemake workflow gives the table that the plain commands give, even when a job is killed and it is rerun.
#
#   workflow.sh SOURCE_FOLDER PROGRAM [SNAKEMAKE_ARGUMENT...]
#
# The arguments replace `--cores 2`, as in `--profile workflow/profiles/slurm`.
set -euo pipefail
source=$1 metarnn=$2
shift 2
(($# > 0)) || set -- --cores 2
command -v snakemake >/dev/null || { echo "Snakemake is not installed" && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$metarnn" simulate --quiet --variants 20000 -o .
gzip -dc dbnsfp.tsv.gz |
  awk 'NR == 1 { header = $0; next } { part = "part " $1 % 2 ".tsv" } !seen[part]++ { print header >part } { print >part }'

# The first time, shard 2 is killed, leaving the worst that a job could: a cut file under its final name.
cat >program <<END
#!/usr/bin/env bash
if [[ \$* == *'--shard 2/3'* ]] && mkdir "$work/killed" 2>/dev/null; then
  "$metarnn" "\$@" && truncate -s 3000 "\${@: -1}" && kill -KILL \$\$
fi
exec "$metarnn" "\$@"
END
chmod +x program
cat >config.yaml <<END
dbnsfp: part *.tsv
clinvar: clinvar.vcf.gz
metarnn: $work/program
set: [training.epochs=3, 'model.gru=[16]']
shards: 3
END

run() { snakemake --snakefile "$source/workflow/Snakefile" --configfile config.yaml --retries 0 "$@" >>snakemake.log 2>&1; }
if run "$@" || [[ ! -d killed || -e results/scores.h5 ]]; then cat snakemake.log && exit 1; fi
run "$@" || { cat snakemake.log results/logs/* && exit 1; }

"$metarnn" ingest --quiet --features dbnsfp4 -o store.h5 dbnsfp.tsv.gz
"$metarnn" dataset --quiet --store store.h5 --labels clinvar.vcf.gz -o data.h5
"$metarnn" train --quiet snv --data data.h5 --set training.epochs=3 -o model.h5
"$metarnn" score --quiet --store store.h5 --model model.h5 --device cpu -o scores.h5
"$metarnn" merge --quiet scores.h5 -o scores.tsv
diff <("$metarnn" info scores.h5 | grep '^checksum') <("$metarnn" info results/scores.h5 | grep '^checksum')
gzip -dc results/scores.tsv.gz | cmp - scores.tsv
test -s results/report/report.html
echo "the rerun gave the same table"
