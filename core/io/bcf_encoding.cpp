#include "core/io/bcf_encoding.h"

#include <htslib/hts_endian.h>
#include <htslib/kstring.h>

#include <array>
#include <bit>
#include <new>
#include <utility>

#include "core/error.h"
#include "core/io/line_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

void append_word(uint32_t value, std::string& bytes) {
  std::array<uint8_t, 4> word{};
  u32_to_le(value, word.data());
  bytes.append(reinterpret_cast<const char*>(word.data()), word.size());
}

}  // namespace

std::string bcf_header_bytes(const bcf_hdr_t& header) {
  KString text;
  if (bcf_hdr_format(&header, 1, text.get()) != 0) throw std::bad_alloc();
  std::string bytes = "BCF\2\2";
  append_word(text.view().size() + 1, bytes);
  return bytes.append(text.view()) + '\0';
}

void append_bcf_record(const bcf1_t& record, std::string& bytes) {
  constexpr size_t kFixedPart = 24;
  append_word(record.shared.l + kFixedPart, bytes);
  append_word(record.indiv.l, bytes);
  append_word(record.rid, bytes);
  append_word(record.pos, bytes);
  append_word(record.rlen, bytes);
  append_word(std::bit_cast<uint32_t>(record.qual), bytes);
  append_word(uint32_t{record.n_allele} << 16 | record.n_info, bytes);
  append_word(uint32_t{record.n_fmt} << 24 | record.n_sample, bytes);
  bytes += std::string_view(record.shared.s, record.shared.l);
  bytes += std::string_view(record.indiv.s, record.indiv.l);
}

TextToBcf::TextToBcf(const std::string& header, std::string input_name, VcfOutput& output)
    : input_name_(std::move(input_name)), output_(output), header_(bcf_hdr_init("r")) {
  std::string text = header;
  std::erase(text, '\r');
  if (!header_ || bcf_hdr_parse(header_.get(), text.data()) != 0) {
    reject("{}: its header is too irregular for BCF. Correct it, or write VCF", input_name_);
  }
  if (!output.is_stream()) {
    waiting_.emplace(FileDescriptor::temporary(std::filesystem::absolute(output.name()).parent_path()));
  } else if (header_->n[BCF_DT_CTG] == 0) {
    waiting_.emplace(FileDescriptor::temporary(std::filesystem::temp_directory_path()));
  } else {
    output.write(bcf_header_bytes(*header_));
  }
}

void TextToBcf::write(std::string_view lines) {
  std::string bytes;
  KString parsed;
  while (!lines.empty()) {
    const std::string_view line = take_line(lines);
    if (trim(line).empty()) continue;
    if (kputsn(line.data(), line.size(), ks_clear(parsed.get())) < 0) throw std::bad_alloc();
    if (vcf_parse(parsed.get(), header_.get(), record_.get()) != 0 || is_malformed(*record_) ||
        record_->pos + record_->rlen > INT32_MAX || record_->n_sample != bcf_hdr_nsamples(header_)) {
      reject("{}: the record {} cannot be written as BCF. Correct it, or write VCF", input_name_,
             quote(line));
    }
    if (record_->errcode != 0 && !waiting_) {
      reject(
          "{}: the record {} has a contig or tag that the header does not declare, which BCF on a pipe "
          "cannot hold. Write to a file, or write VCF",
          input_name_, quote(line));
    }
    append_bcf_record(*record_, bytes);
  }
  output_.pack(bytes);
  if (waiting_) {
    waiting_->write(std::as_bytes(std::span(bytes)));
  } else {
    output_.write_packed(bytes);
  }
}

void TextToBcf::finish() {
  if (!waiting_) return;
  output_.write(bcf_header_bytes(*header_));
  std::string bytes(size_t{1} << 18, '\0');
  uint64_t offset = 0;
  while (const size_t size = waiting_->read_at(offset, std::as_writable_bytes(std::span(bytes)))) {
    output_.write_packed({bytes.data(), size});
    offset += size;
  }
}

}  // namespace metarnn
