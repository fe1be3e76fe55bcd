// Copying a VCF or BCF to an output while some INFO fields are replaced, in batches, on all threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/genome/region_set.h"
#include "core/io/vcf_output.h"

namespace metarnn {

// A record's first columns, as the file spells them.
struct VcfSite {
  std::string_view contig;
  int64_t position;  // from 1, but VCF allows 0
  std::string_view ref;
  std::string_view alts;  // with commas between them; "." for none
};

struct NewInfo {
  size_t site;
  std::string fields;  // KEY=VALUE;KEY=VALUE
};

// Works on one batch after another. Several editors work at once.
class InfoEditor {
 public:
  virtual ~InfoEditor() = default;
  // Appends to `added`, in the order of `sites`.
  virtual void edit(std::span<const VcfSite> sites, std::vector<NewInfo>& added) = 0;
  // Called for one batch at a time, in the file's order, just before the batch is written.
  virtual void finish_batch() = 0;
};

struct VcfRewrite {
  // INFO fields to remove from the header and from every record. All start with the first.
  std::vector<std::string> replaced_fields;
  std::string replaced_line_key;  // of a `##key=` line to remove
  std::vector<std::string> new_header_lines;
  const RegionSet* regions = nullptr;  // if set, records that overlap none are left out
  VcfOutput* output = nullptr;         // if null, the editors see the records and nothing is written
  std::function<std::unique_ptr<InfoEditor>()> make_editor;
};

class VcfInput {
 public:
  // Reads the header of a VCF (plain, gzip or BGZF) or a BCF, whatever its name.
  static std::unique_ptr<VcfInput> open(const Path& path);
  virtual ~VcfInput() = default;

  virtual const std::string& name() const = 0;
  virtual const std::string& header() const = 0;
  // Can be done once. Returns how many records it read but left out for being outside the regions. The caller
  // commits the output.
  virtual uint64_t rewrite(const VcfRewrite& plan) = 0;
};

}  // namespace metarnn
