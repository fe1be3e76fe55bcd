// A .bed file has a row a variant and two bits a sample, lowest first: 00 is two copies of the allele in
// column 5 of the .bim file, 10 one of each, 11 two copies of that in column 6, and 01 is missing.
#include <algorithm>
#include <array>
#include <bit>

#include "core/error.h"
#include "core/io/genotype_formats.h"
#include "core/io/table_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr std::array kVariantMajor{std::byte{0x6c}, std::byte{0x1b}, std::byte{0x01}};
constexpr size_t kSamplesPerWord = 32;
constexpr uint64_t kLowBits = 0x5555555555555555;

void require_six_columns(const TableReader& table) {
  if (table.layout().columns() != 6) {
    reject("{}: has {} columns, where PLINK writes 6", table.layout().file(), table.layout().columns());
  }
}

void decode_row(std::span<const uint64_t> words, std::span<const uint32_t> people, Genotypes& allele) {
  // Only the speed depends on this guess at the commoner homozygote.
  const std::span<const uint64_t> first = words.first(std::min<size_t>(words.size(), 16));
  size_t set_bits = 0;
  for (const uint64_t word : first) set_bits += std::popcount(word);
  allele.counts_ref = set_bits > std::min(people.size(), first.size() * kSamplesPerWord);
  const uint64_t common = allele.counts_ref ? ~uint64_t{0} : 0;

  for (size_t w = 0; w < words.size(); ++w) {
    const uint64_t differing = words[w] ^ common;
    for (uint64_t rare = (differing | differing >> 1) & kLowBits; rare != 0; rare &= rare - 1) {
      const int bit = std::countr_zero(rare);
      const size_t sample = w * kSamplesPerWord + bit / 2;
      if (sample >= people.size() || people[sample] == kNobody) continue;
      const uint64_t code = words[w] >> bit & 3;
      if (code == 1) {
        allele.missing.push_back(people[sample]);
      } else {
        allele.carriers.push_back({people[sample], code == 2 ? 1.0F : 2.0F});
      }
    }
  }
}

class Plink final : public GenotypeReader {
 public:
  explicit Plink(std::span<const Path> files)
      : bed_(FileDescriptor::for_reading(files[0])), bim_(files[1], {.has_header = false}) {
    name_ = bed_.name();
    require_six_columns(bim_);
    TableReader fam(files[2], {.has_header = false});
    require_six_columns(fam);
    while (fam.next()) samples_.emplace_back(fam.cell(1));
    row_bytes_ = (samples_.size() + 3) / 4;
    std::array<std::byte, kVariantMajor.size()> start{};
    bed_.read_at(0, start);
    if (start != kVariantMajor) reject("{}: is not a variant-major PLINK 1 .bed file", name_);
  }

  bool is_plink() const override { return true; }

 private:
  class Batch final : public GenotypeBatch {
   public:
    explicit Batch(Plink& file) : file_(file) {}

    bool read() override {
      first_row_ = file_.rows_;
      sites_.clear();
      while (sites_.size() * (file_.row_bytes_ + sizeof(Genotypes)) < kBatchBytes &&
             file_.read_site(sites_)) {
      }
      return !sites_.empty();
    }

    std::vector<Genotypes> decode(const SiteFilter& wanted) override {
      std::vector<Genotypes> batch;
      std::vector<uint64_t> words((file_.row_bytes_ + 7) / 8);
      const std::span<std::byte> bytes = std::as_writable_bytes(std::span(words)).first(file_.row_bytes_);
      for (size_t i = 0; i < sites_.size(); ++i) {
        if (!wanted(sites_[i])) continue;
        if (file_.bed_.read_at(file_.offset(first_row_ + i), bytes) != bytes.size()) file_.reject_size();
        decode_row(words, file_.people(), batch.emplace_back(Genotypes{sites_[i]}));
      }
      return batch;
    }

   private:
    Plink& file_;
    uint64_t first_row_ = 0;
    std::vector<GenotypeSite> sites_;
  };

  uint64_t offset(uint64_t row) const { return kVariantMajor.size() + row * row_bytes_; }

  [[noreturn]] void reject_size() const {
    reject(
        "{}: its size does not fit the {} samples of the .fam file and the variants of the .bim file. The "
        "three must come from one run of PLINK",
        name_, with_commas(samples_.size()));
  }

  bool read_site(std::vector<GenotypeSite>& sites) {
    if (!bim_.next()) {
      if (bed_.size() != offset(rows_)) reject_size();
      return false;
    }
    const auto position = parse_site_position(bim_.cell(3));
    if (!position) bim_.reject_cell(3, "a position");
    sites.push_back({std::string(bim_.cell(1)), std::string(bim_.cell(0)), *position,
                     std::string(bim_.cell(4)), std::string(bim_.cell(5)), std::string(bim_.cell(2))});
    ++rows_;
    return true;
  }

  std::unique_ptr<GenotypeBatch> new_batch() override { return std::make_unique<Batch>(*this); }

  FileDescriptor bed_;
  TableReader bim_;
  size_t row_bytes_ = 0;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<GenotypeReader> open_plink_genotypes(std::span<const Path> files) {
  return std::make_unique<Plink>(files);
}

}  // namespace metarnn
