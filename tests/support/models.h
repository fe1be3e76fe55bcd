// Stores and models for tests that need no training.
#pragma once

#include <string>

#include "core/io/store.h"
#include "core/model/model.h"
#include "simulate/genome.h"
#include "tests/support/files.h"

namespace metarnn::test {

// Random weights over all of the store's features; `shape.inputs` is filled in.
Model random_model(const Store& store, Shape shape = {.gru = {16}}, uint64_t seed = 1, size_t members = 1);

// Both write into the folder, as store.h5 and model.h5, and return the path.
std::string simulated_store(const Scratch& folder, const simulate::Options& options,
                            size_t block_rows = kBlockRows);
std::string random_model_file(const Scratch& folder, const Path& store, Shape shape = {.gru = {16}},
                              uint64_t seed = 1);

}  // namespace metarnn::test
