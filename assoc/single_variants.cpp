#include "assoc/single_variants.h"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "assoc/fit.h"
#include "assoc/null_model.h"
#include "assoc/score_model.h"
#include "core/genome/variant.h"
#include "core/text.h"

namespace metarnn::assoc {
namespace {

// Wald tests wait until there are this many, so that all threads have work.
constexpr size_t kWaldBatch = 256;

std::string site_header(bool plink) {
  return plink ? "CHR\tSNP\tcM\tPOS\tA1\tA2\tN" : "SNP\tCHR\tPOS\tREF\tALT\tN";
}

void append_site(std::string& row, const Genotypes& genotypes, bool plink) {
  const GenotypeSite& site = genotypes.site;
  const std::string id = text_cell(site.id);
  const std::string contig = text_cell(site.contig);
  fmt::format_to(std::back_inserter(row), "{}\t{}\t{}{}{}\t{}\t{}\t{}", plink ? contig : id,
                 plink ? id : contig, text_cell(site.centimorgans), plink ? "\t" : "",
                 site.position.one_based(), text_cell(site.ref), text_cell(site.alt), genotypes.called);
}

void append_score_test(std::string& rows, const ScoreModel& model, const Genotypes& genotypes, bool plink,
                       Tally& counts) {
  const SparseVector column = imputed(genotypes);
  const double variance = model.covariance({&column, 1})(0, 0);
  const double score = variance > 0 ? model.score(column) : 0;
  counts.add(variance > 0 ? "variants tested" : "variants with no p-value: the covariates explain them");
  counts.add_if_any("variants read as dosages", genotypes.from_dosages ? 1 : 0);
  append_site(rows, genotypes, plink);
  if (!plink) append_cell(rows, genotypes.missing_rate);
  append_cell(rows, genotypes.alt_frequency());
  append_cell(rows, genotypes.counts_ref ? 0 - score : score);
  append_cell(rows, variance);
  append_cell(rows, variance > 0 ? model.p_value(column, score, variance) : NAN);
  append_cell(rows, variance > 0 ? normal_p_value(score, variance) : NAN);
  rows += '\n';
}

void write_wald_batch(const FittedCohort& null, std::span<const Genotypes> batch, bool plink,
                      TextWriter& output, Tally& counts) {
  std::vector<WaldTest> tests(batch.size());
  tbb::parallel_for(size_t{0}, batch.size(), [&](size_t i) { tests[i] = wald_test(null, batch[i]); });
  for (size_t i = 0; i < batch.size(); ++i) {
    const auto& [effect, error, outcome] = tests[i];
    counts.add(outcome);
    std::string row;
    append_site(row, batch[i], plink);
    append_cell(row, batch[i].called > 0 ? batch[i].alt_frequency() : NAN);
    append_cell(row, effect);
    append_cell(row, error);
    append_cell(row, tests[i].p_value());
    output.write(row + (std::isnan(effect) ? "\tFALSE\n" : "\tTRUE\n"));
  }
}

// What a user may call a site.
std::vector<std::string> names_of(const GenotypeSite& site, bool plink) {
  std::vector<std::string> names{site.id, allele_key(site.contig, site.position, site.ref, site.alt)};
  if (plink) names.push_back(allele_key(site.contig, site.position, site.alt, site.ref));
  if (site.id.find(';') != std::string::npos) {
    for (const std::string_view id : split(site.id, ';')) names.emplace_back(id);
  }
  return names;
}

}  // namespace

void append_cell(std::string& row, double value) {
  if (std::isnan(value)) {
    row += "\tNA";
  } else {
    fmt::format_to(std::back_inserter(row), "\t{:.9g}", value);
  }
}

bool VariantFilter::passes(const Genotypes& genotypes, Tally& counts) const {
  const char* reason = genotypes.missing_rate == 1  ? "variants left out: every call is missing"
                       : genotypes.carriers.empty() ? "variants left out: monomorphic"
                       : genotypes.minor_frequency < least_frequency ? "variants left out: below --min-maf"
                       : genotypes.minor_frequency > most_frequency  ? "variants left out: above --max-maf"
                       : genotypes.missing_rate > most_missing ? "variants left out: above --max-missing"
                                                               : nullptr;
  if (reason != nullptr) counts.add(reason);
  return reason == nullptr;
}

Tally write_score_tests(const FittedCohort& null, GenotypeReader& genotypes, const VariantFilter& filter,
                        TextWriter& output) {
  const ScoreModel model(null, true);
  const bool plink = genotypes.is_plink();
  output.write(site_header(plink) + (plink ? "" : "\tMISSRATE") + "\tAF\tSCORE\tVAR\tPVAL\tPVAL_NORMAL\n");
  Tally total;
  total.add("variants tested", 0);
  genotypes.scan([](const GenotypeSite&) { return true; },
                 [&](const std::vector<Genotypes>& batch) {
                   std::string rows;
                   Tally counts;
                   for (const Genotypes& allele : batch) {
                     if (filter.passes(allele, counts)) append_score_test(rows, model, allele, plink, counts);
                   }
                   return [&, rows = std::move(rows), counts = std::move(counts)] {
                     output.write(rows);
                     total.add(counts);
                   };
                 });
  return total;
}

double WaldTest::p_value() const {
  return std::isnan(effect) ? NAN : normal_p_value(effect, standard_error * standard_error);
}

WaldTest wald_test(const FittedCohort& null, const Genotypes& genotypes) {
  std::vector<double> dosages(null.cohort.ids.size());
  for (const auto& [person, value] : imputed(genotypes)) dosages[person] = value;
  Observations observations = null.cohort.observations;
  Term& variant = observations.covariates.emplace_back(Term{"the variant"});
  for (const uint32_t person : observations.person) variant.values.push_back(dosages[person]);
  if (find_redundant(observations.covariates).back()) {
    return {.outcome = "variants with no p-value: monomorphic, or the covariates explain them"};
  }
  try {
    const MixedFit fit = fit_mixed_model(observations, null.cohort.kinships, &null.fit);
    return {(genotypes.counts_ref ? -1 : 1) * fit.coefficients.back(), fit.standard_errors.back()};
  } catch (const NoConvergence&) {
    return {.outcome = "variants with no p-value: no convergence, as when all carriers are cases"};
  }
}

Tally write_wald_tests(const FittedCohort& null, GenotypeReader& genotypes,
                       std::span<const std::string> variants, TextWriter& output) {
  const bool plink = genotypes.is_plink();
  std::map<std::string, size_t> wanted;  // to its place in `variants`
  std::set<size_t> unseen;
  for (size_t i = 0; i < variants.size(); ++i) {
    const std::string_view text = trim(variants[i]);
    if (wanted.emplace(text, i).second) unseen.insert(i);
    if (const auto variant = parse_variant(text)) wanted.emplace(variant->text(), i);
  }
  output.write(site_header(plink) + "\tAF\tBETA\tSE\tPVAL\tconverged\n");
  Tally counts;
  std::vector<Genotypes> waiting;
  const auto is_wanted = [&](const GenotypeSite& site) {
    return std::ranges::any_of(names_of(site, plink),
                               [&](const std::string& name) { return wanted.contains(name); });
  };
  genotypes.scan(is_wanted, [&](std::vector<Genotypes> batch) {
    return [&, batch = std::move(batch)]() mutable {
      for (Genotypes& allele : batch) {
        for (const std::string& name : names_of(allele.site, plink)) {
          if (const auto found = wanted.find(name); found != wanted.end()) unseen.erase(found->second);
        }
        waiting.push_back(std::move(allele));
      }
      if (waiting.size() >= kWaldBatch)
        write_wald_batch(null, std::exchange(waiting, {}), plink, output, counts);
    };
  });
  if (!unseen.empty()) {
    reject("{}: has no variant {}{}. Name variants by their id, or as 17:7675088:C:T", genotypes.name(),
           quote(variants[*unseen.begin()]),
           unseen.size() > 1 ? fmt::format(", nor {} more of those named", unseen.size() - 1) : "");
  }
  write_wald_batch(null, waiting, plink, output, counts);
  return counts;
}

}  // namespace metarnn::assoc
