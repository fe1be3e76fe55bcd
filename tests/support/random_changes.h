// Random changes to simulated genes, and what they do by brute force on the whole sequence, introns included.
#pragma once

#include <string>
#include <vector>

#include "core/genome/variant.h"
#include "simulate/cluster.h"

namespace metarnn::test {

// A deletion, insertion, duplication or substitution in or beside an exon; never an SNV. One in five lies at
// an exon's end, and about two in three keep the length a multiple of three.
Variant random_change(const simulate::Cluster& cluster, Random& random);

// The variant at each place in its repeat, anchored on the base before. A substitution has one.
std::vector<Variant> all_spellings(const simulate::Cluster& cluster, const Variant& variant);

// The transcript's coding sequence after the change; empty unless some spelling lies wholly in an exon.
std::string changed_coding_sequence(const simulate::Cluster& cluster,
                                    const simulate::TranscriptModel& transcript, const Variant& variant);
std::string coding_text(const simulate::Cluster& cluster, const simulate::TranscriptModel& transcript);
// Every whole codon, stops included.
std::string translated(std::string_view bases);
std::string other_strand(std::string_view bases);

}  // namespace metarnn::test
