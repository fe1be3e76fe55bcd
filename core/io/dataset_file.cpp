#include "core/io/dataset_file.h"

#include <algorithm>
#include <cmath>

#include "core/io/example_arrays.h"
#include "core/io/feature_file.h"

namespace metarnn {
namespace {

std::vector<std::string> read_names(const Hdf5Reader& file, const std::string& name, size_t count) {
  std::vector<std::string> strings = file.read_strings(name);
  file.check(strings.size() == count, name + " has the wrong size");
  return strings;
}

std::vector<uint8_t> read_flags(const Hdf5Reader& file, const std::string& name, size_t count) {
  std::vector<uint8_t> flags = file.read<uint8_t>(name, count);
  file.check(std::ranges::all_of(flags, [](uint8_t flag) { return flag <= 1; }), name + " is not all 0 or 1");
  return flags;
}

Windows read_windows(const Hdf5Reader& file, size_t count, size_t rows, size_t features) {
  file.check(file.dimensions("x") == Dimensions{count, rows, features}, "x has the wrong dimensions");
  Windows windows{rows, features, file.read<float>("x"), read_flags(file, "mask", count * rows)};
  file.check(std::ranges::all_of(windows.x, [](float value) { return std::isfinite(value); }),
             "x is not finite");
  return windows;
}

}  // namespace

void write_dataset(const Path& path, const Dataset& dataset, const Provenance& provenance) {
  const Windows& windows = dataset.windows;
  const size_t count = dataset.size();
  Hdf5Writer file(path);
  file.write("x", windows.x, {count, windows.rows, windows.features});
  file.write("mask", windows.mask, {count, windows.rows});
  file.write("label", dataset.labels);
  write_variants(file, "variant", dataset.variants);
  file.write_strings("transcript", dataset.transcripts);
  file.write_strings("gene", dataset.genes);
  file.write_strings("protein_change", dataset.protein_changes);
  file.write("frequency", dataset.frequencies);
  write_loci(file, "codon", dataset.codons);
  write_preprocessing(file, dataset.preprocessing);
  file.write_text("columns", to_yaml({dataset.columns, dataset.comparison_columns}));
  file.write("allele_codes", dataset.allele_codes, {dataset.allele_start.back(), dataset.columns.size()});
  file.write("allele_start", dataset.allele_start);
  file.write_strings("comparison_names", names(dataset.comparison_columns));
  file.write("comparisons", dataset.comparisons, {count, dataset.comparison_columns.size()});

  file.set_attribute("kind", std::string(name(dataset.kind)));
  file.set_attribute("pathogenic", std::ranges::count(dataset.labels, 1));
  file.set_attribute("benign", std::ranges::count(dataset.labels, 0));
  file.set_attribute("feature_count", static_cast<int64_t>(windows.features));
  Provenance recorded = provenance;
  recorded.assembly = dataset.assembly;
  finish_file(file, kDatasetFormat, recorded);
}

Dataset read_dataset(const Hdf5Reader& file) {
  require_format(file, kDatasetFormat);
  const auto kind = parse_variant_kind(file.attribute("kind").value_or(""));
  const auto assembly = read_provenance(file).assembly;
  file.check(kind && assembly, "it does not name its kind of variant and its assembly");
  StoreColumns columns = parse_columns(Config::parse(file.read_text("columns"), file.name()));

  Dataset dataset{.kind = kind.value_or(VariantKind::snv),
                  .assembly = assembly.value_or(Assembly::grch38),
                  .preprocessing = read_preprocessing(file),
                  .variants = read_variants(file, "variant"),
                  .columns = std::move(columns.features),
                  .comparison_columns = std::move(columns.comparisons)};
  const size_t count = dataset.variants.size();
  const size_t rows = window_rows(dataset.kind);
  dataset.windows = read_windows(file, count, rows, dataset.preprocessing.size());
  dataset.labels = read_flags(file, "label", count);
  dataset.transcripts = read_names(file, "transcript", count);
  dataset.genes = read_names(file, "gene", count);
  dataset.protein_changes = read_names(file, "protein_change", count);
  dataset.frequencies = file.read<float>("frequency", count);
  dataset.codons = read_loci(file, "codon", count);
  dataset.comparisons = file.read<float>("comparisons", count * dataset.comparison_columns.size());
  dataset.allele_start = file.read<uint32_t>("allele_start", count * rows + 1);
  file.check(dataset.allele_start.front() == 0 && std::ranges::is_sorted(dataset.allele_start),
             "allele_start is out of order");
  dataset.allele_codes =
      file.read<Code>("allele_codes", dataset.allele_start.back() * dataset.columns.size());
  return dataset;
}

Dataset read_dataset(const Path& path) {
  return read_dataset(Hdf5Reader(path));
}

}  // namespace metarnn
