// The arrays that stores and score tables have in common: transcripts, and the lift between assemblies.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/genome/lift.h"
#include "core/genome/transcript.h"
#include "core/io/hdf5.h"

namespace metarnn {

// "/chr17/"
std::string contig_group(Contig contig);

void write_transcripts(Hdf5Writer& file, Contig contig, std::span<const Transcript> transcripts);
std::vector<Transcript> read_transcripts(const Hdf5Reader& file, Contig contig);

void write_lift(Hdf5Writer& file, const Lift& lift);
Lift read_lift(const Hdf5Reader& file);

constexpr bool is_valid(Contig contig) {
  return contig >= contig_number(1) && contig <= Contig::mt;
}
constexpr bool is_valid(Position position) {
  return position >= Position(1) && position <= kLastPosition;
}

}  // namespace metarnn
