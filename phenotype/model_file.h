// A phenotype model as one HDF5 file. docs/phenotype.md gives the layout.
#pragma once

#include "core/io/file_format.h"
#include "phenotype/model.h"

namespace metarnn::phenotype {

inline constexpr FileFormat kModelFormat{"phenotype model", 1};

// Adds the file to the inputs of `provenance`.
Model read_model(const Path& path, Provenance& provenance);
void write_model(Hdf5Writer& file, const Model& model, const Provenance& provenance);

}  // namespace metarnn::phenotype
