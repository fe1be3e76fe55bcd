// The dataset file, which `dataset` writes and `train` reads. docs/labels.md gives the layout.
#pragma once

#include "core/features/dataset.h"
#include "core/io/file_format.h"

namespace metarnn {

inline constexpr FileFormat kDatasetFormat{"dataset", 1};

// The file's assembly is the dataset's, whatever `provenance` says.
void write_dataset(const Path& path, const Dataset& dataset, const Provenance& provenance);
// Checks the file's kind, its checksums, and that its arrays agree with each other.
Dataset read_dataset(const Hdf5Reader& file);
Dataset read_dataset(const Path& path);

}  // namespace metarnn
