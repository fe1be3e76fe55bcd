// Fitting a generalised linear mixed model by penalised quasi-likelihood (Breslow and Clayton 1993), with
// average-information REML for the variances (Gilmour, Thompson and Cullis 1995; Chen et al. 2016).
#pragma once

#include <span>

#include "core/cohort/cohort.h"
#include "core/error.h"

namespace metarnn::assoc {

class NoConvergence : public InputError {
 public:
  using InputError::InputError;
};

// The covariates must be linearly independent. `start` is the fit of a similar model to the same
// observations.
MixedFit fit_mixed_model(const Observations& observations, std::span<const Kinship> kinships,
                         const MixedFit* start = nullptr);

}  // namespace metarnn::assoc
