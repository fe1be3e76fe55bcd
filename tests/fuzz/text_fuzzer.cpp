// What people type or save: tables, YAML, and the values of options.
#include <array>

#include "core/features/plan.h"
#include "core/io/bed_file.h"
#include "core/io/calibration_file.h"
#include "core/io/group_file.h"
#include "core/io/ingest.h"
#include "core/io/keyed_table.h"
#include "core/io/kinship_file.h"
#include "core/io/label_file.h"
#include "core/io/phenotype_table.h"
#include "core/io/sample_table.h"
#include "core/io/store.h"
#include "core/io/variant_call_file.h"
#include "core/labels/classification.h"
#include "tests/fuzz/input.h"

namespace metarnn::fuzz {
namespace {

StoreColumns columns() {
  return {{{"score", {"score"}, -10, 10}, {.name = "AF", .sources = {"AF"}, .is_frequency = true}},
          {{"other", {"other"}}}};
}

// Whatever ingest accepts must give a store in which every missense row has a window.
void source_table(std::string_view bytes) {
  const Path output = scratch_file("h5");
  ingest({{"features", columns(), Assembly::grch38}, {as_file(bytes)}, output, {}, 4});
  try {
    const Store store(output);
    Block block;
    Planner planner;
    for (size_t index = 0; index < store.blocks().size(); ++index) {
      store.read_block(index, block);
      if (!store.columns().comparisons.empty()) store.read_comparison(index, block, 0);
      const Plan& plan = planner.plan(block);
      for (uint32_t row = block.own_begin; row < block.own_end; ++row) {
        require((block.rows[row].consequence == Consequence::missense) ==
                (plan.answers.by_row[row] != kNoEntry));
      }
    }
  } catch (const InputError& error) {
    fail("an ingested store is refused: {}", error.what());
  }
}

void labels(std::string_view bytes) {
  const Path path = as_file(bytes);
  for (const Label& label : read_labels(path, {}, Assembly::grch38).labels)
    require(label.variant.ref != label.variant.alt);
  read_labels(path, {.since = "2020-01-01"}, Assembly::grch37);
}

void added_table(std::string_view bytes) {
  const KeyedTable table(as_file(bytes), columns().features, {}, Assembly::grch38);
  if (const auto entry = table.find({contig_number(1), Position(5)}, Base::a, Base::c)) table.codes(*entry);
}

void yaml(std::string_view bytes) {
  Config config = Config::parse(bytes, "input");
  config.to_yaml();
  const StoreColumns parsed = parse_columns(config);
  parse_columns(Config::parse(to_yaml(parsed), "written"));
  config.set(bytes.substr(0, 40));
}

void calibration(std::string_view bytes) {
  read_calibration(as_file(bytes));
}

void option_values(std::string_view bytes) {
  if (const auto variant = parse_variant(bytes)) require(variant->locus.position >= Position(1));
  if (const auto region = parse_region(bytes)) require(region->first <= region->last);
  parse_classification(bytes);
  parse_date(bytes);
}

void phenotypes(std::string_view bytes) {
  Provenance provenance;
  Tally counts;
  read_phenotypes(as_file(bytes), {"id", "y", Family::binomial, {"age", "site"}}, provenance, counts);
}

void kinship(std::string_view bytes) {
  Provenance provenance;
  read_kinship(as_file(bytes), 1.0, provenance);
}

void groups(std::string_view bytes) {
  read_groups(as_file(bytes));
}
void regions(std::string_view bytes) {
  read_bed(as_file(bytes));
}

void variant_calls(std::string_view bytes) {
  Provenance provenance;
  Tally counts;
  read_variant_calls(as_file(bytes), provenance, counts);
}

void traits(std::string_view bytes) {
  Provenance provenance;
  read_trait_table(as_file(bytes), {}, AbsentTrait::refuse, {{"R"}, {"S"}}, provenance);
}

constexpr std::array kParsers{source_table, labels,  added_table, yaml,    calibration,   option_values,
                              phenotypes,   kinship, groups,      regions, variant_calls, traits};

}  // namespace
}  // namespace metarnn::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return metarnn::fuzz::run_one(metarnn::fuzz::kParsers, data, size);
}
