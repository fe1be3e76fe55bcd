// The tables of a model's predictions and coefficients.
#pragma once

#include "core/io/text_writer.h"
#include "phenotype/model.h"

namespace metarnn::phenotype {

// `table` gets a row a sample and a column a trait. `call_table`, which may be null, gets a row for each
// sample and trait, with the variants behind the call.
void write_predictions(const Model& model, const PooledCalls& calls, TextWriter& table,
                       TextWriter* call_table);

// A header, and a row of numbers.
std::string trait_header(std::string_view first, std::span<const std::string> traits);
std::string trait_row(std::string_view first, std::span<const double> values, int digits = 6);

// Of the logistic part: a row a feature, after the intercept, and a column a trait.
std::string coefficients_text(const Model& model);

}  // namespace metarnn::phenotype
