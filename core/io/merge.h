// Joining parts into exactly what one run gives. Parts come in any order; missing, repeated and mismatched
// ones are InputErrors.
#pragma once

#include <span>
#include <string>

#include "core/genome/transcript.h"
#include "core/io/file_format.h"
#include "core/tally.h"

namespace metarnn {

// Stores of different chromosomes.
Tally merge_stores(std::span<const Path> parts, const Path& output, const std::string& command);
// Score tables: shards, regions, or the tables of such stores. The output's name chooses a table or text.
Tally merge_tables(std::span<const Path> parts, const Path& output, TranscriptRule rule,
                   const std::string& command);

// Refuses two parts that are on different assemblies or from dbNSFP releases whose columns differ in meaning.
void require_same_source(const std::string& first, const Provenance& of_first, const std::string& other,
                         const Provenance& of_other);

}  // namespace metarnn
