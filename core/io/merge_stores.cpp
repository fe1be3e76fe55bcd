#include <array>
#include <utility>

#include "core/error.h"
#include "core/features/release.h"
#include "core/io/merge.h"
#include "core/io/score_output.h"
#include "core/io/store_layout.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

// A chromosome's group holds arrays, and a group of arrays for each block, named by its number.
void copy_contig(const Hdf5Reader& from, Contig contig, Hdf5Writer& to, Progress& progress) {
  const std::string group = contig_group(contig);
  for (const std::string& child : from.children(group)) {
    if (!parse_integer(child)) {
      to.copy(from, group + child);
      continue;
    }
    for (const std::string& array : from.children(group + child))
      to.copy(from, fmt::format("{}{}/{}", group, child, array));
    progress.advance(1);
  }
}

}  // namespace

void require_same_source(const std::string& first, const Provenance& of_first, const std::string& other,
                         const Provenance& of_other) {
  if (of_first.assembly != of_other.assembly) reject("{} and {} are on different assemblies", first, other);
  require_same_meanings(first, of_first.source, other, of_other.source, "Make all parts from one release");
}

Tally merge_stores(std::span<const Path> parts, const Path& output, const std::string& command) {
  if (!names_hdf5_file(output))
    reject("{}: stores merge into a store, whose name must end in .h5", output.string());
  const Store first(parts[0]);
  store_layout::Contents contents{first.columns()};
  Provenance provenance{command, first.assembly(), first.provenance().source};
  std::array<const Path*, kContigCount> holder{};
  for (const Path& path : parts) {
    const Store part(path);
    require_same_source(first.name(), first.provenance(), part.name(), part.provenance());
    add_release(provenance.source, part.provenance().source);
    if (part.columns() != first.columns()) {
      reject("{} and {} have different columns. Ingest all parts with one feature file", first.name(),
             part.name());
    }
    for (const BlockSummary& block : part.blocks()) {
      contents.blocks.push_back(block);
      if (block.number > 0) continue;
      if (const Path* earlier = std::exchange(holder[index(block.contig)], &path)) {
        reject("{} and {} both hold chromosome {}. Give each chromosome once, in one part", earlier->string(),
               part.name(), name(block.contig));
      }
      contents.transcripts += static_cast<int64_t>(part.transcripts(block.contig).size());
    }
    contents.lift.insert(contents.lift.end(), part.lift().segments().begin(), part.lift().segments().end());
    provenance.inputs.insert(provenance.inputs.end(), part.provenance().inputs.begin(),
                             part.provenance().inputs.end());
  }

  Hdf5Writer file(output);
  Progress progress("merge", contents.blocks.size(), "blocks");
  Tally counts;
  for (size_t i = 0; i < holder.size(); ++i) {
    if (holder[i] == nullptr) continue;
    copy_contig(Hdf5Reader(*holder[i]), contig_number(static_cast<int>(i) + 1), file, progress);
    counts.add("chromosomes");
  }
  for (const BlockSummary& block : contents.blocks) counts.add("missense rows", block.missense_rows);
  store_layout::finish_store(file, std::move(contents), provenance);
  return counts;
}

}  // namespace metarnn
