// A score table of a few short genes, for tests of the commands that read one.
//
//   FWD   1:1001-1014, 1101-1182, forward. On GRCh37 it lies 500 bases further on.
//         1001 ATG GCT AAA TGG CA|gt...ag|G GAG GAG GAG CTG TAC CGA, GCC twenty times, TAA
//         Its scores go by ALT: A 0.2, C 0.3, G 0.5, T 0.7.
//   OVER  1:1121-1129, forward, in another frame of FWD's GCC repeat, and ranked below it.
//         Every score is 0.8.
//   REV   2:2001-2012, reverse: ATG GCT TGG TAA from 2012 down. On GRCh37 it is inverted, from 3:7001 up.
//   COPY  4:3001-3009, forward: ATG GCT TGG. GRCh37 has only one of it and REV. Every score is 0.8.
//   MITO  MT:101-109, forward: ATG TGG TAA
#pragma once

#include <string>

#include "tests/support/files.h"

namespace metarnn::test {

// Writes store.h5 and scores.h5, and returns the path of the table. Without `all_rows`, the source lacks stop
// and splice rows.
std::string write_small_table(const Scratch& folder, bool all_rows = true);
// With all rows; made once.
const std::string& small_table();

}  // namespace metarnn::test
