// htslib parses every field of every sample, on one thread. A cohort's lines are almost all `0/0`, which is
// passed over here eight bytes at a time.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/io/genotype_formats.h"
#include "core/io/line_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

enum Column : uint8_t { kChrom, kPos, kId, kRef, kAlt, kFormat = 8, kFirstSample };

void parse_call(std::string_view text, std::vector<int>& alleles) {
  alleles.clear();
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto separates = [&] { return *at == '/' || *at == '|'; };
  if (at < end && separates()) ++at;  // VCF 4.4 may phase the first allele too
  while (at < end) {
    int allele = RecordCalls::kNoAllele;
    const char* const after = *at == '.' ? at + 1 : *at == '-' ? at : std::from_chars(at, end, allele).ptr;
    const bool parsed = after > at && (allele >= 0 || *at == '.');
    at = after;
    if (!parsed || (at < end && (!separates() || at + 1 == end))) reject("{} is not a genotype", quote(text));
    if (at < end) ++at;
    alleles.push_back(allele);
  }
}

void parse_dosages(std::string_view text, std::vector<float>& dosages) {
  dosages.clear();
  while (!text.empty()) {
    const std::string_view entry = take_until(text, ',');
    const auto dosage = entry == "." ? NAN : parse_number(entry);
    if (!dosage) reject("{} is not a dosage", quote(entry));
    dosages.push_back(static_cast<float>(*dosage));
  }
}

// Removes leading samples that are exactly `0/0` or `0|0`, two at a time, and returns how many.
size_t skip_reference_calls(std::string_view& samples) {
  size_t at = 0;
  while (at + 8 < samples.size() && (std::memcmp(samples.data() + at, "0/0\t0/0\t", 8) == 0 ||
                                     std::memcmp(samples.data() + at, "0|0\t0|0\t", 8) == 0)) {
    at += 8;
  }
  samples.remove_prefix(at);
  return at / 4;
}

class VcfText final : public GenotypeReader {
 public:
  VcfText(const Path& path, GenotypeField field) : lines_(path), field_(field) {
    name_ = lines_.name();
    auto line = lines_.next();
    if (!line || !line->starts_with("##fileformat=VCF")) {
      reject("{}: is not VCF, BCF or a PLINK .bed file. A VCF starts with a ##fileformat=VCF line", name_);
    }
    while (line && (line->starts_with("##") || line->empty())) line = lines_.next();
    if (!line || !line->starts_with("#CHROM\t")) reject("{}: has no tab-separated #CHROM line", name_);
    const std::vector<std::string_view> columns = split(trim(*line), '\t');
    if (columns.size() > kFirstSample) samples_.assign(columns.begin() + kFirstSample, columns.end());
  }

 private:
  class Batch final : public GenotypeBatch {
   public:
    explicit Batch(VcfText& file) : file_(file) {}

    bool read() override { return file_.lines_.next_chunk(chunk_, kBatchBytes); }

    std::vector<Genotypes> decode(const SiteFilter& wanted) override {
      std::vector<Genotypes> batch;
      uint64_t number = chunk_.first_line();
      try {
        for (std::string_view text = chunk_.text(); !text.empty(); ++number) {
          const std::string_view line = trim(take_line(text));
          if (!line.empty()) decode_line(line, wanted, batch);
        }
      } catch (const InputError& error) {
        reject("{}, line {}: {}", file_.name_, number, error.what());
      }
      return batch;
    }

   private:
    void decode_line(std::string_view line, const SiteFilter& wanted, std::vector<Genotypes>& batch) {
      std::array<std::string_view, kFirstSample> cells;
      for (std::string_view& cell : cells) cell = take_until(line, '\t');
      if (line.empty()) reject("has no samples; the file may be cut short");
      const auto position = parse_site_position(cells[kPos]);
      if (!position) reject("POS is {}, which is not a position", quote(cells[kPos]));
      RecordCalls calls({std::string(cells[kId]), std::string(cells[kChrom]), *position,
                         std::string(cells[kRef]), std::string(cells[kAlt])},
                        wanted);
      if (!calls.any_wanted()) return;

      const std::vector<std::string_view> keys = split(cells[kFormat], ':');
      const auto calls_key = std::ranges::find(keys, "GT");
      const auto dosages_key = std::ranges::find(keys, "DS");
      const bool dosages = calls.choose(file_.field_, calls_key != keys.end(), dosages_key != keys.end()) ==
                           GenotypeField::dosages;

      const std::vector<uint32_t>& people = file_.people();
      size_t sample = 0;
      for (; !line.empty(); ++sample) {
        if (!dosages && keys.size() == 1) sample += skip_reference_calls(line);
        const std::string_view fields = take_until(line, '\t');
        if (sample >= people.size() || people[sample] == kNobody) continue;
        const auto value_of = [&](auto key) {
          std::string_view rest = key == keys.end() ? "" : fields;
          for (auto before = keys.begin(); before != key; ++before) take_until(rest, ':');
          return take_until(rest, ':');
        };
        const std::string_view text = value_of(dosages ? dosages_key : calls_key);
        if (text == "0" || (!dosages && (text == "0/0" || text == "0|0"))) continue;
        parse_call(dosages ? value_of(calls_key) : text, alleles_);
        if (dosages) {
          parse_dosages(text, dosages_);
          calls.add_dosages(people[sample], dosages_, alleles_);
        } else {
          calls.add_call(people[sample], alleles_);
        }
      }
      if (sample != people.size()) reject("has {} samples, where the header has {}", sample, people.size());
      calls.move_to(batch);
    }

    VcfText& file_;
    LineChunk chunk_;
    std::vector<int> alleles_;
    std::vector<float> dosages_;
  };

  std::unique_ptr<GenotypeBatch> new_batch() override { return std::make_unique<Batch>(*this); }

  LineReader lines_;
  GenotypeField field_;
};

}  // namespace

std::unique_ptr<GenotypeReader> open_vcf_text_genotypes(const Path& path, GenotypeField field) {
  return std::make_unique<VcfText>(path, field);
}

}  // namespace metarnn
