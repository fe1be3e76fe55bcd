// A VCF or BCF file being written. It appears whole, with its index if one is wanted, or not at all.
#pragma once

#include <optional>
#include <string_view>

#include "core/io/output_file.h"

namespace metarnn {

enum class VcfFormat : uint8_t { vcf, compressed_vcf, bcf, uncompressed_bcf };

// .bcf, then .gz and .bgz; any other name gives plain text.
VcfFormat format_of_name(const Path& path);

class VcfOutput {
 public:
  VcfOutput(const Path& path, VcfFormat format, bool write_index);

  const std::string& name() const { return output_.name(); }
  bool is_stream() const { return output_.is_stream(); }
  bool is_bcf() const { return format_ == VcfFormat::bcf || format_ == VcfFormat::uncompressed_bcf; }
  bool is_compressed() const { return format_ == VcfFormat::bcf || format_ == VcfFormat::compressed_vcf; }

  // Turns the file's contents into what is stored. Thread-safe.
  void pack(std::string& bytes) const;
  void write_packed(std::string_view bytes);
  void write(std::string bytes);
  // Also removes the index of a file that this one replaces, which would now mislead.
  void commit();

 private:
  void build_index() const;

  OutputFile output_;
  FileDescriptor file_;
  VcfFormat format_;
  std::optional<OutputFile> index_;
};

}  // namespace metarnn
