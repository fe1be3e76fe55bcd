#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "core/cohort/genotypes.h"
#include "core/error.h"
#include "core/io/htslib.h"
#include "core/io/variant_call_file.h"
#include "core/text.h"

namespace metarnn {
namespace {

// Memory that htslib grows.
template <typename T>
struct HtslibArray {
  HtslibArray() = default;
  HtslibArray(const HtslibArray&) = delete;
  HtslibArray& operator=(const HtslibArray&) = delete;
  ~HtslibArray() { std::free(values); }

  void** address() { return reinterpret_cast<void**>(&values); }

  T* values = nullptr;
  int capacity = 0;
};

// SnpEff writes `ALT|consequence|impact|gene|...`, the most severe first. The later ones are mostly of genes
// that merely lie within some kilobases.
std::vector<GeneEffect> snpeff_effects(std::string_view entries, std::string_view alt) {
  while (!entries.empty()) {
    const std::vector<std::string_view> fields = split(take_until(entries, ','), '|');
    if (fields.size() > 3 && equals_ignoring_case(fields[0], alt)) {
      return {{std::string(fields[3]), consequence_terms(fields[1])}};
    }
  }
  return {};
}

// Whether `100A>G+101C>T` holds this change. Splice sites, introns and untranslated regions name no change.
bool describes(std::string_view changes, std::string_view change) {
  const std::vector<std::string_view> each = split(changes, '+');
  return changes.empty() || std::ranges::find(each, change) != each.end();
}

class VcfCallReader {
 public:
  VcfCallReader(SniffedFile file, Tally& counts) : reader_(std::move(file)), counts_(counts) {
    calls_.file = reader_.name();
    calls_.from_vcf = true;
    const bcf_hdr_t& header = reader_.header();
    for (int sample = 0; sample < bcf_hdr_nsamples(&header); ++sample)
      calls_.samples.push_back({header.samples[sample]});
    const auto declares = [&](const char* tag) {
      return bcf_hdr_get_hrec(&header, BCF_HL_INFO, "ID", tag, nullptr) != nullptr;
    };
    uses_csq_ = declares("BCSQ");
    if (!uses_csq_ && !declares("ANN")) {
      reject("{}: its header declares neither BCSQ nor ANN. Add consequences with bcftools csq or SnpEff",
             calls_.file);
    }
  }

  VariantCalls read() && {
    while (!calls_.samples.empty() && reader_.next(*record_)) read_record();
    const bcf_hdr_t& header = reader_.header();
    for (int contig = 0; contig < header.n[BCF_DT_CTG]; ++contig) {
      if (const char* name = bcf_hdr_id2name(&header, contig)) calls_.contigs.push_back(contig_key(name));
    }
    require_absent_calls(calls_, reference_calls_,
                         "If it was merged from single samples' files, use `bcftools merge -0`");
    return std::move(calls_);
  }

 private:
  static constexpr uint32_t kNoVariant = -1;

  void read_record() {
    bcf_hdr_t* header = &reader_.header();
    bcf1_t* record = record_.get();
    if (bcf_unpack(record, BCF_UN_ALL) != 0 || record->n_allele == 0 ||
        record->n_sample != calls_.samples.size() || record->pos >= kLastPosition.one_based()) {
      reject("{}: is malformed or cut short", reader_.where());
    }
    const int length = bcf_get_info_values(header, record, uses_csq_ ? "BCSQ" : "ANN", text_.address(),
                                           &text_.capacity, BCF_HT_STR);
    const std::string_view entries = length > 0 ? text_.values : "";
    if (uses_csq_) remember_compounds(entries);
    std::string pass = "PASS";
    const bool passes = record->d.n_flt == 0 || bcf_has_filter(header, record, pass.data()) == 1;
    if (!passes) counts_.add("records that fail a filter, whose carriers count as uncalled");

    std::vector<uint32_t> variants{kNoVariant};  // of each allele
    for (uint32_t allele = 1; allele < record->n_allele; ++allele) {
      const std::string_view alt = record->d.allele[allele];
      const bool stands_for_none = alt == "*" || alt == "<*>" || alt == "<NON_REF>";
      variants.push_back(stands_for_none ? kNoVariant : add_variant(alt, entries));
    }
    add_genotypes(variants, passes);
  }

  uint32_t add_variant(std::string_view alt, std::string_view entries) {
    const std::string_view ref = record_->d.allele[0];
    std::vector<GeneEffect> effects = uses_csq_ ? csq_effects(entries, alt) : snpeff_effects(entries, alt);
    const char* const type = alt.size() == ref.size() ? "SNP" : alt.size() > ref.size() ? "INS" : "DEL";
    if (alt.find_first_of("<[]") == std::string_view::npos) {
      for (GeneEffect& effect : effects) effect.terms.emplace_back(type);
    }
    calls_.variants.push_back({allele_key(bcf_seqname_safe(&reader_.header(), record_.get()),
                                          Position::from_zero_based(record_->pos), ref, alt),
                               std::move(effects)});
    return calls_.variants.size() - 1;
  }

  std::string place(std::string_view position) const { return fmt::format("{}:{}", record_->rid, position); }

  // A consequence of several changes is written at the first of them, and the others have `@POSITION`.
  void remember_compounds(std::string_view entries) {
    if (entries.find('+') == std::string_view::npos) return;
    for (const std::string_view entry : split(entries, ',')) {
      if (entry.substr(entry.rfind('|') + 1).find('+') == std::string_view::npos) continue;
      (compounds_[place(std::to_string(record_->pos + 1))] += entry) += ',';
    }
  }

  // bcftools csq writes `consequence|gene|transcript|biotype|strand|residues|changes`.
  std::vector<GeneEffect> csq_effects(std::string_view entries, std::string_view alt) const {
    std::string all;
    for (const std::string_view entry : split(entries, ',')) {
      const auto compound =
          entry.starts_with('@') ? compounds_.find(place(entry.substr(1))) : compounds_.end();
      (all += compound != compounds_.end() ? std::string_view(compound->second) : entry) += ',';
    }
    const std::string change = fmt::format("{}{}>{}", record_->pos + 1, record_->d.allele[0], alt);
    std::vector<GeneEffect> effects;
    for (std::string_view entry : split(all, ',')) {
      if (entry.starts_with('*')) entry.remove_prefix(1);  // it lies beyond a stop
      const std::vector<std::string_view> fields = split(entry, '|');
      if (fields.size() < 3 || !describes(fields.size() > 6 ? fields[6] : "", change)) continue;
      effects.push_back(
          {std::string(fields[1].empty() ? fields[2] : fields[1]), consequence_terms(fields[0])});
    }
    return effects;
  }

  // One copy of an allele makes a carrier.
  void add_genotypes(std::span<const uint32_t> variants, bool passes) {
    const int count = bcf_get_format_values(&reader_.header(), record_.get(), "GT", genotypes_.address(),
                                            &genotypes_.capacity, BCF_HT_INT);
    if (count <= 0) reject("{}: has no GT, so it does not say who carries the variant", reader_.where());
    const size_t ploidy = count / calls_.samples.size();
    const int32_t* codes = genotypes_.values;
    for (SampleCalls& sample : calls_.samples) {
      bool unknown = false;
      for (const int32_t code : std::span(codes, ploidy)) {
        if (code == bcf_int32_vector_end) break;
        unknown = unknown || code < 2;
        if (code < 2) continue;
        const size_t allele = bcf_gt_allele(code);
        if (allele >= variants.size()) {
          reject("{}: sample {} has allele {}, which the record lacks", reader_.where(), quote(sample.name),
                 allele);
        }
        if (variants[allele] != kNoVariant)
          (passes ? sample.carried : sample.uncalled).push_back(variants[allele]);
      }
      reference_calls_ += !unknown && bcf_gt_allele(codes[0]) == 0 ? 1 : 0;
      for (size_t allele = 1; unknown && allele < variants.size(); ++allele) {
        if (variants[allele] != kNoVariant) sample.uncalled.push_back(variants[allele]);
      }
      codes += ploidy;
    }
  }

  VcfRecordReader reader_;
  Tally& counts_;
  bool uses_csq_ = false;
  uint64_t reference_calls_ = 0;
  VariantCalls calls_;
  Htslib<bcf1_t> record_ = new_record();
  HtslibArray<char> text_;
  HtslibArray<int32_t> genotypes_;
  std::unordered_map<std::string, std::string> compounds_;  // entries, by place
};

}  // namespace

VariantCalls read_vcf_calls(SniffedFile file, Tally& counts) {
  return VcfCallReader(std::move(file), counts).read();
}

}  // namespace metarnn
