// BCF, through htslib's records. Only INFO is unpacked, so the samples' values pass as bytes.
#include <htslib/bgzf.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/error.h"
#include "core/io/bcf_encoding.h"
#include "core/io/ordered_pipeline.h"
#include "core/io/vcf_formats.h"
#include "core/io/vcf_index.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr size_t kBatchBytes = size_t{1} << 20;
constexpr size_t kBatchRecords = 2048;

// Both number the fields alike.
struct Headers {
  const bcf_hdr_t* input;
  Htslib<bcf_hdr_t> output;
};

Headers edit_header(const bcf_hdr_t& input, const VcfRewrite& plan) {
  Htslib<bcf_hdr_t> header(bcf_hdr_dup(&input));
  if (!header) throw std::bad_alloc();
  for (const std::string& key : plan.replaced_fields) bcf_hdr_remove(header.get(), BCF_HL_INFO, key.c_str());
  bcf_hdr_remove(header.get(), BCF_HL_GEN, plan.replaced_line_key.c_str());
  for (const std::string& line : plan.new_header_lines) {
    if (bcf_hdr_append(header.get(), line.c_str()) != 0) fail("cannot add {} to the header", quote(line));
  }
  if (bcf_hdr_sync(header.get()) != 0) throw std::bad_alloc();
  return {&input, std::move(header)};
}

// `values` is spelled as in text VCF.
int set_field(const bcf_hdr_t* header, bcf1_t* record, const std::string& key, std::string_view values) {
  if (bcf_hdr_id2type(header, BCF_HL_INFO, bcf_hdr_id2int(header, BCF_DT_ID, key.c_str())) != BCF_HT_REAL) {
    return bcf_update_info_string(header, record, key.c_str(), std::string(values).c_str());
  }
  std::vector<float> numbers;
  for (const std::string_view value : split(values, ',')) {
    const auto number = parse_number(value);
    numbers.push_back(static_cast<float>(number.value_or(0)));
    if (!number) bcf_float_set_missing(numbers.back());
  }
  return bcf_update_info_float(header, record, key.c_str(), numbers.data(), static_cast<int>(numbers.size()));
}

class Batch {
 public:
  Batch(const VcfRewrite& plan, const Headers& headers, const std::string& file_name)
      : plan_(plan), headers_(headers), file_name_(file_name), editor_(plan.make_editor()) {}

  InfoEditor& editor() { return *editor_; }
  size_t size() const { return size_; }
  uint64_t left_out() const { return size_ - kept_.size(); }
  std::string_view output() const { return output_; }

  bool fill(const std::function<bool(bcf1_t&)>& next) {
    size_ = 0;
    for (size_t bytes = 0; bytes < kBatchBytes && size_ < kBatchRecords; ++size_) {
      if (size_ == records_.size()) records_.push_back(new_record());
      if (!next(*records_[size_])) break;
      bytes += records_[size_]->shared.l + records_[size_]->indiv.l;
    }
    return size_ > 0;
  }

  void process() {
    find_sites();
    added_.clear();
    editor_->edit(sites_, added_);
    if (plan_.output == nullptr) return;
    output_.clear();
    auto next_added = added_.begin();
    for (size_t site = 0; site < kept_.size(); ++site) {
      const bool has_added = next_added != added_.end() && next_added->site == site;
      edit_info(kept_[site], has_added ? std::string_view((next_added++)->fields) : "");
      append_record(kept_[site]);
    }
    plan_.output->pack(output_);
  }

 private:
  void check(bool succeeded, const bcf1_t* record) const {
    if (succeeded) return;
    reject("{}: the record at {}:{} is malformed", file_name_, bcf_seqname_safe(headers_.input, record),
           record->pos + 1);
  }

  void find_sites() {
    sites_.clear();
    kept_.clear();
    alts_.resize(size_);
    for (size_t i = 0; i < size_; ++i) {
      bcf1_t* record = records_[i].get();
      check(record->n_allele > 0 && bcf_unpack(record, BCF_UN_STR) == 0, record);
      alts_[i] = record->n_allele > 1 ? record->d.allele[1] : ".";
      for (int allele = 2; allele < record->n_allele; ++allele)
        alts_[i].append(",").append(record->d.allele[allele]);
      const VcfSite site{bcf_seqname_safe(headers_.input, record), record->pos + 1, record->d.allele[0],
                         alts_[i]};
      if (plan_.regions != nullptr && !is_in_regions(site, record->pos + record->rlen, *plan_.regions))
        continue;
      sites_.push_back(site);
      kept_.push_back(record);
    }
  }

  void edit_info(bcf1_t* record, std::string_view added) const {
    for (const std::string& key : plan_.replaced_fields) {
      if (bcf_get_info(headers_.input, record, key.c_str()) == nullptr) continue;
      check(bcf_update_info(headers_.input, record, key.c_str(), nullptr, 0, BCF_HT_FLAG) == 0, record);
    }
    while (!added.empty()) {
      std::string_view field = take_until(added, ';');
      const std::string key(take_until(field, '='));
      check(set_field(headers_.output.get(), record, key, field) == 0, record);
    }
  }

  void append_record(bcf1_t* record) {
    if (plan_.output->is_bcf()) {
      append_bcf_record(record->d.shared_dirty != 0 ? *bcf_copy(applied_.get(), record) : *record, output_);
    } else {
      check(vcf_format(headers_.output.get(), record, ks_clear(line_.get())) == 0, record);
      output_ += line_.view();
    }
  }

  const VcfRewrite& plan_;
  const Headers& headers_;
  const std::string& file_name_;
  std::unique_ptr<InfoEditor> editor_;
  std::vector<Htslib<bcf1_t>> records_;  // the first size_ are this batch's
  size_t size_ = 0;
  std::vector<std::string> alts_;
  std::vector<VcfSite> sites_;
  std::vector<bcf1_t*> kept_;  // of the sites
  std::vector<NewInfo> added_;
  Htslib<bcf1_t> applied_ = new_record();
  KString line_;
  std::string output_;
};

class Bcf final : public VcfInput {
 public:
  Bcf(Path path, SniffedFile file)
      : path_(std::move(path)), reader_(std::move(file)), header_(header_text(reader_.header())) {}

  const std::string& name() const override { return reader_.name(); }
  const std::string& header() const override { return header_; }

  uint64_t rewrite(const VcfRewrite& plan) override {
    const Headers headers = edit_header(reader_.header(), plan);
    if (plan.output != nullptr) {
      plan.output->write(plan.output->is_bcf() ? bcf_header_bytes(*headers.output)
                                               : header_text(*headers.output));
    }
    if (plan.regions != nullptr && reader_.handle().format.compression == bgzf) {
      ranges_ = indexed_ranges(path_, &reader_.header(), *plan.regions);
      if (ranges_ && bgzf_check_EOF(blocks()) == 0) reject_missing_end_block(name());
    }

    Progress progress("annotating", 0, "records");
    uint64_t left_out = 0;
    const auto write = [&](Batch& batch) {
      left_out += batch.left_out();
      batch.editor().finish_batch();
      if (plan.output != nullptr) plan.output->write_packed(batch.output());
      progress.advance(batch.size());
    };
    run_in_order([&] { return std::make_unique<Batch>(plan, headers, name()); },
                 [&](Batch& batch) { return batch.fill([&](bcf1_t& record) { return next(record); }); },
                 [](Batch& batch) { batch.process(); }, write,
                 std::min(default_in_flight(), kMostBatchesInFlight));
    return left_out;
  }

 private:
  BGZF* blocks() const { return reader_.handle().fp.bgzf; }

  bool next(bcf1_t& record) {
    while (ranges_ && static_cast<uint64_t>(bgzf_tell(blocks())) >= range_end_) {
      if (next_range_ == ranges_->size()) return false;
      const FileRange range = (*ranges_)[next_range_++];
      if (bgzf_seek(blocks(), static_cast<int64_t>(range.begin), SEEK_SET) != 0) {
        reject("{}: its index does not fit it. Remove the index, or make it again", name());
      }
      range_end_ = range.end;
    }
    ended_ = ended_ || !reader_.next(record);
    return !ended_;
  }

  Path path_;
  VcfRecordReader reader_;
  std::string header_;
  std::optional<std::vector<FileRange>> ranges_;
  size_t next_range_ = 0;
  uint64_t range_end_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<VcfInput> open_bcf(const Path& path, SniffedFile file) {
  return std::make_unique<Bcf>(path, std::move(file));
}

}  // namespace metarnn
