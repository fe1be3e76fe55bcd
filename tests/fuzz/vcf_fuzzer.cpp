// VCF and BCF, as annotation, cohort tests and labels read them.
#include <array>

#include "core/io/annotated_vcf.h"
#include "core/io/genotype_file.h"
#include "core/io/label_file.h"
#include "core/io/variant_call_file.h"
#include "core/io/vcf_header.h"
#include "core/io/vcf_input.h"
#include "tests/fuzz/input.h"

namespace metarnn::fuzz {
namespace {

class EveryOtherRecord : public InfoEditor {
 public:
  void edit(std::span<const VcfSite> sites, std::vector<NewInfo>& added) override {
    for (size_t site = 0; site < sites.size(); site += 2) added.push_back({site, "METARNN=0.5"});
  }
  void finish_batch() override {}
};

void rewrite(const Path& from, const Path& to, VcfFormat format) {
  const std::unique_ptr<VcfInput> input = VcfInput::open(from);
  find_genome(input->header(), input->name(), {});
  VcfOutput output(to, format, false);
  input->rewrite({.replaced_fields = {"METARNN"},
                  .replaced_line_key = "metarnn",
                  .new_header_lines = {"##INFO=<ID=METARNN,Number=A,Type=Float,Description=\"Score\">"},
                  .output = &output,
                  .make_editor = [] { return std::make_unique<EveryOtherRecord>(); }});
  output.commit();
}

void read_genotypes(const Path& path) {
  const std::unique_ptr<GenotypeReader> reader = open_genotypes(path, GenotypeField::automatic);
  reader->select(reader->samples());
  reader->scan([](const GenotypeSite&) { return true; }, [](const std::vector<Genotypes>&) { return [] {}; });
}

void as_text(std::string_view bytes) {
  rewrite(as_file(bytes), scratch_file("vcf"), VcfFormat::vcf);
}

void through_bcf(std::string_view bytes) {
  rewrite(as_file(bytes), scratch_file("bcf"), VcfFormat::uncompressed_bcf);
  rewrite(scratch_file("bcf"), scratch_file("vcf"), VcfFormat::vcf);
  read_genotypes(scratch_file("bcf"));
}

void genotypes(std::string_view bytes) {
  read_genotypes(as_file(bytes));
}
void labels(std::string_view bytes) {
  read_labels(as_file(bytes), {}, Assembly::grch38);
}

void annotations(std::string_view bytes) {
  for_each_annotated_allele(as_file(bytes), "METARNN", [](const AnnotatedAllele& allele) {
    for (const AnnotatedAllele::Effect& effect : allele.effects)
      require(!effect.score || (*effect.score >= 0 && *effect.score <= 1));
  });
}

void consequences(std::string_view bytes) {
  Provenance provenance;
  Tally counts;
  read_variant_calls(as_file(bytes), provenance, counts);
}

constexpr std::array kParsers{as_text, through_bcf, genotypes, labels, annotations, consequences};

}  // namespace
}  // namespace metarnn::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return metarnn::fuzz::run_one(metarnn::fuzz::kParsers, data, size);
}
