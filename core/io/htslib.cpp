#include "core/io/htslib.h"

#include <htslib/bgzf.h>
#include <htslib/hfile.h>

#include <new>
#include <tuple>
#include <utility>

#include "core/error.h"

namespace metarnn {

void HtslibDeleter::operator()(hFILE* stream) const {
  hclose_abruptly(stream);
}
void HtslibDeleter::operator()(htsFile* file) const {
  hts_close(file);
}
void HtslibDeleter::operator()(bcf_hdr_t* header) const {
  bcf_hdr_destroy(header);
}
void HtslibDeleter::operator()(bcf1_t* record) const {
  bcf_destroy(record);
}
void HtslibDeleter::operator()(hts_itr_t* iterator) const {
  hts_itr_destroy(iterator);
}
void HtslibDeleter::operator()(hts_idx_t* index) const {
  hts_idx_destroy(index);
}

Htslib<bcf1_t> new_record() {
  Htslib<bcf1_t> record(bcf_init());
  if (!record) throw std::bad_alloc();
  return record;
}

std::string header_text(const bcf_hdr_t& header) {
  KString text;
  if (bcf_hdr_format(&header, 0, text.get()) != 0) throw std::bad_alloc();
  return std::string(text.view());
}

bool is_malformed(const bcf1_t& record) {
  return (record.errcode & ~(BCF_ERR_CTG_UNDEF | BCF_ERR_TAG_UNDEF)) != 0;
}

void reject_missing_end_block(std::string_view file_name) {
  reject("{}: the BGZF end block is missing, so the file was cut short. Copy or download it again",
         file_name);
}

SniffedFile::SniffedFile(const Path& path) {
  hts_set_log_level(HTS_LOG_ERROR);  // its warnings are either harmless or errors of ours
  FileDescriptor file = FileDescriptor::for_reading(path);
  name_ = file.name();
  size_ = file.size();
  stream_.reset(hdopen(file.release(), "r"));
  if (!stream_) fail("{}: cannot read: {}", name_, system_reason());
  if (hts_detect_format(stream_.get(), &format_) != 0) {
    reject("{}: its first bytes are damaged or unreadable. Copy or download it again", name_);
  }
}

size_t SniffedFile::read(std::span<std::byte> buffer) {
  const ssize_t size = hread(stream_.get(), buffer.data(), buffer.size());
  if (size < 0) fail("{}: cannot read: {}", name_, system_reason());
  return size;
}

void SniffedFile::seek(uint64_t offset) {
  if (hseek(stream_.get(), static_cast<off_t>(offset), SEEK_SET) < 0) {
    fail("{}: cannot seek: {}", name_, system_reason());
  }
}

VcfRecordReader::VcfRecordReader(SniffedFile file) : name_(file.name()) {
  // Checked first, because opening an htsget ticket would follow the URLs in it.
  if (file.format().format != vcf && file.format().format != bcf) {
    reject("{}: is not VCF or BCF. A VCF starts with a ##fileformat=VCF line", name_);
  }
  file_.reset(hts_hopen(file.stream_.get(), "-", "r"));
  if (!file_) reject("{}: cannot be read as VCF or BCF. Compress it with bgzip or not at all", name_);
  std::ignore = file.stream_.release();  // file_ owns it now
  header_.reset(bcf_hdr_read(file_.get()));
  if (!header_) reject("{}: the header is malformed or cut short", name_);
}

bool VcfRecordReader::next(bcf1_t& record) {
  ++records_;
  const int status = bcf_read(file_.get(), header_.get(), &record);
  const BGZF* blocks = file_->is_bgzf != 0 ? file_->fp.bgzf : nullptr;
  if (blocks != nullptr && blocks->errcode != 0) {
    reject("{}: the compressed data is damaged or cut short. Copy or download it again", where());
  }
  if (status < -1 || is_malformed(record)) reject("{}: is malformed or cut short", where());
  if (status == 0) return true;
  if (file_->format.compression == bgzf && blocks != nullptr && blocks->last_block_eof == 0) {
    reject_missing_end_block(name_);
  }
  return false;
}

std::string VcfRecordReader::where() const {
  return file_->format.format == bcf ? fmt::format("{}, record {}", name_, records_)
                                     : fmt::format("{}, line {}", name_, file_->lineno);
}

}  // namespace metarnn
