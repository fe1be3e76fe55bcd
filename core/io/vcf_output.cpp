#include "core/io/vcf_output.h"

#include <htslib/tbx.h>

#include "core/error.h"
#include "core/io/bgzf.h"
#include "core/io/text_writer.h"
#include "core/io/vcf_index.h"
#include "core/text.h"

namespace metarnn {

VcfFormat format_of_name(const Path& path) {
  const std::string name = to_lower(path.filename().string());
  if (name.ends_with(".bcf") || name.ends_with(".bcf.gz")) return VcfFormat::bcf;
  return names_compressed_file(path) ? VcfFormat::compressed_vcf : VcfFormat::vcf;
}

VcfOutput::VcfOutput(const Path& path, VcfFormat format, bool write_index)
    : output_(path), file_(FileDescriptor::for_writing(output_.path(), output_.name())), format_(format) {
  if (!write_index) return;
  if (is_stream() || !is_compressed()) {
    reject("--write-index needs a compressed file to index. Give -o a name that ends in .vcf.gz or .bcf");
  }
  const auto [csi, tabix] = index_paths(path);
  index_.emplace(is_bcf() ? csi : tabix);
}

void VcfOutput::pack(std::string& bytes) const {
  if (!is_compressed()) return;
  std::string blocks;
  append_bgzf(bytes, blocks, nullptr, Effort::thorough);
  bytes = blocks;  // a copy, so that `bytes` keeps its memory
}

void VcfOutput::write_packed(std::string_view bytes) {
  file_.write(std::as_bytes(std::span(bytes)));
}

void VcfOutput::write(std::string bytes) {
  pack(bytes);
  write_packed(bytes);
}

void VcfOutput::build_index() const {
  constexpr int kCsiShift = 14;
  constexpr int kUnsorted = -1;
  const Path file = std::filesystem::absolute(output_.path());
  const Path index = std::filesystem::absolute(index_->path());
  const int status = is_bcf() ? bcf_index_build3(file.c_str(), index.c_str(), kCsiShift, 0)
                              : tbx_index_build3(file.c_str(), index.c_str(), 0, 0, &tbx_conf_vcf);
  if (status == kUnsorted) {
    reject(
        "{}: cannot be indexed, because the records are not sorted. Sort the input, or leave out "
        "--write-index",
        name());
  }
  if (status != 0) fail("{}: cannot write: {}", index_->name(), system_reason());
}

void VcfOutput::commit() {
  if (is_compressed()) write_packed(bgzf_end_block());
  file_.close();
  if (index_) build_index();
  output_.commit();
  if (is_stream()) return;
  for (const Path& stale : index_paths(name())) {
    if (std::error_code ignored; is_regular_file(stale, ignored)) std::filesystem::remove(stale);
  }
  if (index_) index_->commit();
}

}  // namespace metarnn
