#include <htslib/hts_endian.h>

#include <cstring>
#include <limits>
#include <utility>

#include "core/error.h"
#include "core/io/genotype_formats.h"
#include "core/io/htslib.h"

namespace metarnn {
namespace {

// The header can grow while other threads decode, so all that comes from it is looked up on reading.
struct Record {
  Htslib<bcf1_t> fields = new_record();
  GenotypeSite site;
  std::string where;
  const bcf_fmt_t* calls = nullptr;
  const bcf_fmt_t* dosages = nullptr;
};

// BCF codes an allele as (allele + 1) * 2 + phased, and pads short calls with the type's second-lowest value.
template <typename Code>
void read_codes(const bcf_fmt_t& field, size_t sample, std::vector<int>& alleles) {
  for (int i = 0; i < field.n; ++i) {
    Code code = 0;
    std::memcpy(&code, field.p + sample * field.size + i * sizeof(Code), sizeof(Code));
    if (code == std::numeric_limits<Code>::min() + 1) break;
    alleles.push_back(code < 2 ? RecordCalls::kNoAllele : code / 2 - 1);
  }
}

void read_call(const bcf_fmt_t& field, size_t sample, std::vector<int>& alleles) {
  if (field.type != BCF_BT_INT8 && field.type != BCF_BT_INT16) reject("GT is not coded as genotypes");
  alleles.clear();
  (field.type == BCF_BT_INT8 ? read_codes<int8_t> : read_codes<int16_t>)(field, sample, alleles);
}

void add_calls(const bcf_fmt_t& field, std::span<const uint32_t> people, RecordCalls& calls) {
  std::vector<int> alleles;
  const bool is_diploid_bytes = field.type == BCF_BT_INT8 && field.n == 2;
  for (size_t sample = 0; sample < people.size(); ++sample) {
    // Four reference calls at once.
    if (is_diploid_bytes && sample + 4 <= people.size() &&
        (le_to_u64(field.p + 2 * sample) | 0x0101010101010101) == 0x0303030303030303) {
      sample += 3;
      continue;
    }
    if (people[sample] == kNobody) continue;
    read_call(field, sample, alleles);
    calls.add_call(people[sample], alleles);
  }
}

void add_dosages(const Record& record, std::span<const uint32_t> people, RecordCalls& calls) {
  const bcf_fmt_t& field = *record.dosages;
  if (field.type != BCF_BT_FLOAT) reject("the header does not declare DS as Type=Float");
  std::vector<float> dosages;
  std::vector<int> alleles;
  for (size_t sample = 0; sample < people.size(); ++sample) {
    if (people[sample] == kNobody) continue;
    dosages.clear();
    for (int i = 0; i < field.n; ++i) {
      const float dosage = le_to_float(field.p + sample * field.size + i * sizeof(float));
      if (bcf_float_is_vector_end(dosage) != 0) break;
      dosages.push_back(dosage);
    }
    if (record.calls != nullptr) read_call(*record.calls, sample, alleles);
    calls.add_dosages(people[sample], dosages, alleles);
  }
}

class HtslibGenotypes final : public GenotypeReader {
 public:
  HtslibGenotypes(SniffedFile file, GenotypeField field) : reader_(std::move(file)), field_(field) {
    name_ = reader_.name();
    const bcf_hdr_t& header = reader_.header();
    samples_.assign(header.samples, header.samples + bcf_hdr_nsamples(&header));
  }

 private:
  class Batch final : public GenotypeBatch {
   public:
    explicit Batch(HtslibGenotypes& file) : file_(file) {}

    bool read() override {
      size_t bytes = 0;
      for (used_ = 0; bytes < kBatchBytes; ++used_) {
        if (used_ == records_.size()) records_.emplace_back();
        if (!file_.read(records_[used_])) break;
        bytes += sizeof(bcf1_t) + records_[used_].fields->indiv.l;
      }
      return used_ > 0;
    }

    std::vector<Genotypes> decode(const SiteFilter& wanted) override {
      std::vector<Genotypes> batch;
      for (const Record& record : std::span(records_).first(used_)) {
        try {
          RecordCalls calls(record.site, wanted);
          if (calls.any_wanted()) file_.decode(record, calls);
          calls.move_to(batch);
        } catch (const InputError& error) {
          reject("{}: {}", record.where, error.what());
        }
      }
      return batch;
    }

   private:
    HtslibGenotypes& file_;
    std::vector<Record> records_;
    size_t used_ = 0;
  };

  bool read(Record& record) {
    bcf1_t& fields = *record.fields;
    ended_ = ended_ || !reader_.next(fields);
    if (ended_) return false;
    record.where = reader_.where();
    if (bcf_unpack(&fields, BCF_UN_STR | BCF_UN_FMT) != 0 || fields.n_allele == 0 ||
        fields.n_sample != samples_.size() || fields.pos >= kLastPosition.one_based()) {
      reject("{}: is malformed or cut short", record.where);
    }
    const bcf_hdr_t* header = &reader_.header();
    record.site = {fields.d.id, bcf_seqname_safe(header, &fields), Position::from_zero_based(fields.pos),
                   fields.d.allele[0], fields.n_allele > 1 ? fields.d.allele[1] : "."};
    for (uint32_t i = 2; i < fields.n_allele; ++i) (record.site.alt += ',') += fields.d.allele[i];
    record.calls = bcf_get_fmt(header, &fields, "GT");
    record.dosages = bcf_get_fmt(header, &fields, "DS");
    return true;
  }

  void decode(const Record& record, RecordCalls& calls) const {
    if (calls.choose(field_, record.calls != nullptr, record.dosages != nullptr) == GenotypeField::dosages) {
      add_dosages(record, people(), calls);
    } else {
      add_calls(*record.calls, people(), calls);
    }
  }

  std::unique_ptr<GenotypeBatch> new_batch() override { return std::make_unique<Batch>(*this); }

  VcfRecordReader reader_;
  GenotypeField field_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<GenotypeReader> open_htslib_genotypes(SniffedFile file, GenotypeField field) {
  return std::make_unique<HtslibGenotypes>(std::move(file), field);
}

}  // namespace metarnn
