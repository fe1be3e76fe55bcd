// Inverting the dense block of a genomic relationship matrix, which is nearly all of such a model's time.
#pragma once

#include "assoc/matrix.h"

namespace metarnn::assoc {

// As inverse(), but in place, on all threads, and with the widest vectors that the processor has.
std::optional<Matrix> large_inverse(Matrix a);

}  // namespace metarnn::assoc
