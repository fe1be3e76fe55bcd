#include "infer/annotation/annotate.h"

#include <map>

#include "cli/commands.h"
#include "core/error.h"
#include "core/io/bed_file.h"
#include "core/io/vcf_index.h"
#include "core/text.h"
#include "infer/annotation/authors_tables.h"
#include "infer/annotation/indel_scorer.h"
#include "infer/annotation/table_lookup.h"
#include "infer/devices.h"

namespace metarnn::cli {
namespace {

struct Options {
  AnnotationOptions annotation;
  Path table;
  Path store;
  Path indel_model;
  std::string device;
  std::string format = "vcf";
  std::string output_type;
  std::vector<std::string> regions;
  Path regions_file;
  Path summary;
};

std::optional<RegionSet> chosen_regions(const Options& options) {
  std::vector<Region> regions;
  if (!options.regions_file.empty()) regions = read_bed(options.regions_file);
  for (const std::string& text : options.regions) {
    const auto listed = parse_regions(text);
    if (!listed) {
      reject(
          "--regions is {}, but must be regions such as 17:7661779-7687550,X. Give a BED file with "
          "--regions-file",
          quote(text));
    }
    regions.insert(regions.end(), listed->begin(), listed->end());
  }
  return regions.empty() ? std::nullopt : std::optional(RegionSet(regions));
}

// Settles the outputs, and returns all their names.
std::vector<Path> choose_outputs(Options& options) {
  AnnotationOptions& annotation = options.annotation;
  if (options.format == "vcf") {
    static const std::map<std::string, VcfFormat> kTypes{{"v", VcfFormat::vcf},
                                                         {"z", VcfFormat::compressed_vcf},
                                                         {"b", VcfFormat::bcf},
                                                         {"u", VcfFormat::uncompressed_bcf}};
    if (!options.output_type.empty()) annotation.output_format = kTypes.at(options.output_type);
    const auto [csi, tabix] = index_paths(annotation.output);
    return {annotation.output, csi, tabix};
  }
  if (!options.output_type.empty() || annotation.write_index || !annotation.calibrations.empty()) {
    reject("--format metarnn writes two plain tables, so -O, --write-index and --calibration do not apply");
  }
  annotation.authors_tables = true;
  if (is_standard_stream(annotation.output)) annotation.output = annotation.input;
  if (is_standard_stream(annotation.output)) {
    reject("--format metarnn names its tables after the input. For standard input, give -o PREFIX");
  }
  const auto [snvs, indels] = AuthorsTables::paths(annotation.output);
  return {snvs, indels};
}

void run_annotate(Options& options, const Run& run) {
  const std::vector<Path> outputs = choose_outputs(options);
  for (const Path& output : outputs) {
    run.check_output(output);
    if (!options.summary.empty() &&
        absolute(output).lexically_normal() == absolute(options.summary).lexically_normal()) {
      reject("{}: cannot be both the summary and the output. Give --summary another name", output.string());
    }
  }
  options.annotation.regions = chosen_regions(options);
  std::optional<TextWriter> summary_file;
  if (!options.summary.empty()) summary_file.emplace(options.summary);

  const ScoreTable table(options.table);
  if (const std::string gaps = coverage_note(table); !gaps.empty()) run.say(gaps);
  std::optional<Store> store;
  std::unique_ptr<Device> device;
  std::unique_ptr<IndelJudge> indels;
  if (!options.indel_model.empty()) {
    device = open_device(options.device);
    run.say("Scoring indels on " + device->description());
    indels = indel_scorer(store.emplace(options.store), options.indel_model, *device);
  }
  const AnnotationSummary summary = annotate(table, indels.get(), options.annotation);
  if (summary_file) {
    summary_file->write(summary.json());
    summary_file->commit();
  }
  std::string written = is_standard_stream(outputs[0]) ? "standard output" : outputs[0].string();
  if (options.annotation.authors_tables) written += " and " + outputs[1].string();
  run.summarize(summary.tally(), fmt::format("Annotated on {} into {}", name(summary.assembly), written));
}

}  // namespace

void add_annotate(Command& program) {
  Command command = program.add("annotate", "Add scores to the records of a VCF or BCF",
                                "metarnn annotate --table scores.h5 sample.vcf.gz -o annotated.vcf.gz");
  auto& options = command.storage<Options>();
  AnnotationOptions& annotation = options.annotation;
  command.input("input", annotation.input, "A VCF (plain, gzip or BGZF) or BCF; - is standard input")
      .required();
  command.input("--table", options.table, "The score table that `metarnn score` wrote").required();
  Option store =
      command.input("--store", options.store, "The annotations from which in-frame indels are scored");
  Option indel_model =
      command.input("--indel-model", options.indel_model, "Also score in-frame indels, with this model");
  store.needs(indel_model);
  indel_model.needs(store);
  command.device(options.device);
  command.output("-o,--output", annotation.output, "A name that ends in .vcf, .vcf.gz or .bcf");
  command
      .option("-O,--output-type", options.output_type,
              "Overrules the name: VCF, bgzipped VCF, BCF or uncompressed BCF")
      .choices({"v", "z", "b", "u"});
  command.flag("--write-index", annotation.write_index, "Also write OUT.tbi, or OUT.csi for BCF");
  command.option("--assembly", annotation.assembly, "Of the input (default: what its header says)");
  command.option("-r,--regions", options.regions, "Keep only the records that overlap these")
      .value_name("REGION,...");
  command.input("-R,--regions-file", options.regions_file, "The same, from a BED file");
  command.transcripts(annotation.rule);
  command.input("--calibration", annotation.calibrations,
                "Add ACMG/AMP evidence by thresholds from `metarnn calibrate`");
  command.option("--tag", annotation.tag, "What the names of the INFO fields start with");
  command
      .option("--format", options.format,
              "metarnn writes IN.nsSNV.annotated and IN.indel.annotated; -o replaces IN")
      .choices({"vcf", "metarnn"});
  command.output("--summary", options.summary, "Also write the closing counts as JSON");
  command.action([&options](const Run& run) { run_annotate(options, run); });
}

}  // namespace metarnn::cli
