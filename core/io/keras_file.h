// The MetaRNN authors' Keras files, and others of their form. They hold weights but no preprocessing, so they
// can score prepared windows and nothing else.
#pragma once

#include "core/io/hdf5.h"
#include "core/model/network.h"

namespace metarnn {

bool is_keras_file(const Hdf5Reader& file);
// Refuses a layer or setting that Network cannot express.
Network read_keras(const Hdf5Reader& file);

}  // namespace metarnn
