// Scores for a file of ready-made windows.
#pragma once

#include <vector>

#include "core/io/file_descriptor.h"
#include "core/model/scorer.h"

namespace metarnn {

// Refuses windows that a network of this shape cannot score. `file` is what the message calls them.
void require_fit(const Windows& windows, const Shape& shape, const std::string& file);

// `model` is one of ours or a Keras file. `data` is a dataset, or any HDF5 file with /x [count, rows,
// features] and perhaps /mask; without a mask, a row of zeros is masked. A dataset is prepared anew with our
// model's own preprocessing, since it may come from another store. Bare windows are taken as they are.
std::vector<float> predict(const Path& model, const Path& data, const Device& device);

}  // namespace metarnn
