#pragma once

#include "core/io/store.h"
#include "core/model/model.h"

namespace metarnn {

// Refuses a model if the store's values are not of the kind that it learnt from: they are from a
// release in which columns mean something else, or they have no codons and the model reads context.
void require_suited(const Store& store, const Model& model, const std::string& model_name,
                    const std::string& model_source);
// read_model, and then that.
Model read_model_for(const Store& store, const Path& path);

}  // namespace metarnn
