// Owners of htslib's handles, and a reader of VCF and BCF records for which htslib's warnings are errors.
// htslib would open a URL where it is given a name, so it only ever gets descriptors and absolute paths.
#pragma once

#include <htslib/kstring.h>
#include <htslib/vcf.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/io/file_descriptor.h"

namespace metarnn {

struct HtslibDeleter {
  void operator()(hFILE* stream) const;
  void operator()(htsFile* file) const;
  void operator()(bcf_hdr_t* header) const;
  void operator()(bcf1_t* record) const;
  void operator()(hts_itr_t* iterator) const;
  void operator()(hts_idx_t* index) const;
};

template <typename Handle>
using Htslib = std::unique_ptr<Handle, HtslibDeleter>;

class KString {
 public:
  KString() = default;
  KString(const KString&) = delete;
  KString& operator=(const KString&) = delete;
  ~KString() { ks_free(&text_); }

  kstring_t* get() { return &text_; }
  std::string_view view() const { return {text_.s, text_.l}; }

 private:
  kstring_t text_ = KS_INITIALIZE;
};

Htslib<bcf1_t> new_record();
// The `##` lines and the line of column names.
std::string header_text(const bcf_hdr_t& header);
// Whether htslib could not make sense of a record. Undeclared contigs and tags do not count: valid files have
// them.
bool is_malformed(const bcf1_t& record);

// A local file or a pipe whose format is known and of which nothing is consumed yet.
class SniffedFile {
 public:
  explicit SniffedFile(const Path& path);

  const std::string& name() const { return name_; }
  // 0 for a pipe.
  uint64_t size() const { return size_; }
  const htsFormat& format() const { return format_; }
  // The bytes as stored. Fills `buffer` unless the file ends first.
  size_t read(std::span<std::byte> buffer);
  void seek(uint64_t offset);

 private:
  friend class VcfRecordReader;

  std::string name_;
  uint64_t size_ = 0;
  Htslib<hFILE> stream_;
  htsFormat format_{};
};

class VcfRecordReader {
 public:
  explicit VcfRecordReader(const Path& path) : VcfRecordReader(SniffedFile(path)) {}
  explicit VcfRecordReader(SniffedFile file);

  const std::string& name() const { return name_; }
  // It grows when a text record has an undeclared contig or tag.
  bcf_hdr_t& header() const { return *header_; }
  htsFile& handle() const { return *file_; }

  // False at the end of the file. A malformed record, damaged data, and BGZF without its end block are
  // InputErrors.
  bool next(bcf1_t& record);
  // "FILE, line 12" or, for BCF, "FILE, record 3": of the record that next() last gave.
  std::string where() const;

 private:
  std::string name_;
  Htslib<htsFile> file_;
  Htslib<bcf_hdr_t> header_;
  uint64_t records_ = 0;
};

[[noreturn]] void reject_missing_end_block(std::string_view file_name);

}  // namespace metarnn
