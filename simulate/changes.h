// Random variants in a simulated transcript's coding sequence.
#pragma once

#include "core/features/source_row.h"
#include "core/genome/variant.h"
#include "simulate/cluster.h"

namespace metarnn::simulate {

struct CodingSnv {
  Variant variant;
  int32_t place = 0;
  Base alt{};
  Consequence consequence{};
};

CodingSnv draw_snv(const Cluster& cluster, const TranscriptModel& transcript, Random& random);

struct CodingIndel {
  Variant variant;  // left-aligned, as callers and ClinVar write it
  // The bases deleted or duplicated.
  int32_t first_place = 0;
  int32_t last_place = 0;
};

// A deletion or tandem duplication inside one exon, clear of the first and last codons. An in-frame one makes
// no stop. Nothing if the place drawn has no room.
std::optional<CodingIndel> draw_indel(const Cluster& cluster, const TranscriptModel& transcript,
                                      bool in_frame, Random& random);

// The main transcript of one of the cluster's genes, chosen in proportion to its length.
const TranscriptModel& draw_transcript(const Cluster& cluster, Random& random);

}  // namespace metarnn::simulate
