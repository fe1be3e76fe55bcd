// A model as one HDF5 file. docs/training.md gives the layout.
#pragma once

#include "core/io/file_format.h"
#include "core/model/model.h"

namespace metarnn {

inline constexpr FileFormat kModelFormat{"model", 1};

// Checks dimensions, limits and that every weight is finite. The authors' Keras files are refused, with the
// reason.
Model read_model(const Path& path);
// The file's assembly is the model's, whatever `provenance` says. A model may have no training variants.
void write_model(const Path& path, const Model& model, const Provenance& provenance);

}  // namespace metarnn
