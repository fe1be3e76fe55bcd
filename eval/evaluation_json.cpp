#include <nlohmann/json.hpp>

#include "core/version.h"
#include "eval/evaluation.h"

namespace metarnn {
namespace {

// NaN is written as null.
using Json = nlohmann::ordered_json;

void put(Json& json, const std::string& key, const Estimate& estimate) {
  json[key] = estimate.value;
  json[key + "_interval"] = Json::array({estimate.low, estimate.high});
}

void put(Json& json, const ClassCounts& counts) {
  json["variants"] = counts.total();
  json["pathogenic"] = counts.pathogenic;
  json["benign"] = counts.benign;
}

void put(Json& json, const Performance& performance) {
  put(json, "auc", performance.auc);
  put(json, "average_precision", performance.average_precision);
  json["log_loss"] = performance.log_loss;
  json["sensitivity"] = performance.sensitivity;
  json["specificity"] = performance.specificity;
}

Json stratum_json(const Stratum& stratum) {
  Json json;
  put(json, stratum.counts);
  put(json, stratum.model);
  json["comparisons"] = Json::object();
  for (const Comparison& comparison : stratum.comparisons) {
    Json& column = json["comparisons"][comparison.column];
    put(column, comparison.counts);
    put(column, comparison.performance);
    put(column["model"], comparison.model);
    put(column, "auc_difference", comparison.test.difference);
    column["p_value"] = comparison.test.p;
  }
  return json;
}

Json strata_json(const std::vector<Stratum>& strata) {
  Json json = Json::object();
  for (const Stratum& stratum : strata) json[stratum.name] = stratum_json(stratum);
  return json;
}

}  // namespace

std::string metrics_json(const Evaluation& evaluation) {
  Json json;
  json["format"] = "metarnn metrics";
  json["format_version"] = 1;
  json["provenance"]["program_version"] = program_version();
  for (const auto& [key, value] : evaluation.provenance) json["provenance"][key] = value;
  json["counts"] = Json::object();
  for (const auto& [reason, count] : evaluation.counts.entries()) json["counts"][reason] = count;
  json["resamples"] = evaluation.resampling.resamples;
  json["seed"] = evaluation.resampling.seed;
  json["overall"] = stratum_json(evaluation.overall);
  json["gene_identity_auc"] = evaluation.gene_identity_auc;
  json["within_genes"] = stratum_json(evaluation.within_genes);
  json["by_kind"] = strata_json(evaluation.by_kind);
  json["by_frequency"] = strata_json(evaluation.by_frequency);
  json["importance"] = Json::object();
  for (const Importances& importances : evaluation.importances) {
    for (const Importance& importance : importances.inputs) {
      Json& input = json["importance"][std::string(name(importances.kind))][importance.input];
      input["auc_drop"] = importance.auc_drop;
      input["log_loss_rise"] = importance.log_loss_rise;
    }
  }
  json["by_gene"] = strata_json(evaluation.by_gene);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace metarnn
