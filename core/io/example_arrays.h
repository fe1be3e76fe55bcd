// The arrays that datasets and models both hold: a preprocessing, variants and loci.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/features/preprocessing.h"
#include "core/genome/variant.h"
#include "core/io/hdf5.h"

namespace metarnn {

// As /features, /center, /scale, /is_frequency, /uses_frequency, /informative and /covariance.
void write_preprocessing(Hdf5Writer& file, const Preprocessing& preprocessing);
Preprocessing read_preprocessing(const Hdf5Reader& file);

// As strings, `17:7675088:C:T`.
void write_variants(Hdf5Writer& file, const std::string& name, std::span<const Variant> variants);
std::vector<Variant> read_variants(const Hdf5Reader& file, const std::string& name);

// As int32 [loci, 2]: the chromosome's number (X, Y and MT are 23 to 25) and the 1-based position.
void write_loci(Hdf5Writer& file, const std::string& name, std::span<const Locus> loci);
std::vector<Locus> read_loci(const Hdf5Reader& file, const std::string& name, size_t count);

}  // namespace metarnn
