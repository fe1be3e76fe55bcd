#include "simulate/scores.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/io/feature_file.h"
#include "simulate/rows.h"
#include "simulate/streams.h"

namespace metarnn::simulate {
namespace {

// What a score is computed for.
enum class Subject : uint8_t { base, allele, residue, residue_by_transcript };

struct Profile {
  std::string_view name;
  Subject subject;
  float correlation;            // with what it measures
  std::array<float, 7> values;  // at kQuantiles, from mild to damaging
};

// The extremes, the first and last deciles, and the quartiles, as standard normal deviates.
constexpr std::array<float, 7> kQuantiles{-4, -1.28F, -0.67F, 0, 0.67F, 1.28F, 4};

constexpr auto kProfiles = std::to_array<Profile>({
    {"SIFT_score", Subject::residue_by_transcript, 0.7F, {1, 0.45F, 0.16F, 0.02F, 0.001F, 0, 0}},
    {"Polyphen2_HDIV_score", Subject::residue_by_transcript, 0.75F, {0, 0.002F, 0.1F, 0.9F, 0.998F, 1, 1}},
    {"Polyphen2_HVAR_score", Subject::residue_by_transcript, 0.78F, {0, 0.006F, 0.08F, 0.7F, 0.99F, 1, 1}},
    {"MutationTaster_converted_rankscore",
     Subject::allele,
     0.55F,
     {0.1F, 0.3F, 0.5F, 0.8F, 0.8F, 0.8F, 0.8F}},
    {"MutationAssessor_score",
     Subject::residue_by_transcript,
     0.7F,
     {-3.5F, 0.4F, 1.2F, 2.1F, 2.8F, 3.6F, 5}},
    {"PROVEAN_score", Subject::residue_by_transcript, 0.72F, {7, -0.5F, -1.4F, -2.8F, -4.7F, -6.4F, -14}},
    {"VEST4_score", Subject::residue_by_transcript, 0.85F, {0, 0.2F, 0.4F, 0.65F, 0.85F, 0.94F, 1}},
    {"M-CAP_score", Subject::residue, 0.7F, {0, 0.015F, 0.03F, 0.1F, 0.3F, 0.55F, 1}},
    {"MutPred_score", Subject::residue, 0.75F, {0.05F, 0.3F, 0.4F, 0.55F, 0.75F, 0.85F, 1}},
    {"MVP_score", Subject::residue_by_transcript, 0.7F, {0.1F, 0.55F, 0.75F, 0.88F, 0.95F, 0.98F, 1}},
    {"PrimateAI_score", Subject::residue, 0.65F, {0.2F, 0.4F, 0.55F, 0.7F, 0.8F, 0.88F, 0.97F}},
    {"DEOGEN2_score", Subject::residue_by_transcript, 0.68F, {0, 0.15F, 0.35F, 0.5F, 0.75F, 0.9F, 1}},
    {"CADD_raw", Subject::allele, 0.8F, {-2.5F, 1.8F, 2.5F, 3.4F, 4.1F, 4.3F, 8}},
    {"fathmm-XF_coding_score", Subject::allele, 0.65F, {0, 0.2F, 0.45F, 0.75F, 0.9F, 0.95F, 1}},
    {"Eigen-raw_coding", Subject::allele, 0.8F, {-3, -0.5F, -0.05F, 0.4F, 0.7F, 0.9F, 1.25F}},
    {"GenoCanyon_score", Subject::base, 0.4F, {0, 0.05F, 0.99F, 1, 1, 1, 1}},
    {"GERP++_RS", Subject::base, 0.7F, {-12, 1.7F, 3.7F, 5, 5.5F, 5.7F, 6.2F}},
    {"phyloP100way_vertebrate", Subject::base, 0.8F, {-6, 0.6F, 2.3F, 5.4F, 7.7F, 9, 10}},
    {"phyloP30way_mammalian", Subject::base, 0.55F, {-6, 0.2F, 1, 1.1F, 1.2F, 1.3F, 1.3F}},
    {"phyloP17way_primate", Subject::base, 0.45F, {-4.5F, 0.5F, 0.6F, 0.65F, 0.7F, 0.75F, 0.75F}},
    {"phastCons100way_vertebrate", Subject::base, 0.7F, {0, 0.8F, 1, 1, 1, 1, 1}},
    {"phastCons30way_mammalian", Subject::base, 0.55F, {0, 0.85F, 0.99F, 1, 1, 1, 1}},
    {"phastCons17way_primate", Subject::base, 0.5F, {0, 0.75F, 0.97F, 0.995F, 1, 1, 1}},
    {"SiPhy_29way_logOdds", Subject::base, 0.7F, {0, 7, 10, 14, 16, 19, 31}},
    {"MetaRNN_score", Subject::residue_by_transcript, 0.95F, {0, 0.15F, 0.35F, 0.7F, 0.9F, 0.96F, 1}},
    {"REVEL_score", Subject::residue, 0.9F, {0, 0.15F, 0.3F, 0.5F, 0.75F, 0.9F, 1}},
    {"ClinPred_score", Subject::residue, 0.92F, {0, 0.3F, 0.7F, 0.95F, 0.99F, 0.998F, 1}},
});

const Profile& profile_of(const Column& column) {
  for (const Profile& profile : kProfiles) {
    if (profile.name == column.name) return profile;
  }
  fail("the simulator has no profile of {}", column.name);
}

// Turns a standard normal truth into one column's code by a table look-up.
class Instrument {
 public:
  Instrument(size_t index, const Column& column, const Profile& profile)
      : index_(index),
        subject_(profile.subject),
        signal_(profile.correlation * kLevelsPerDeviate),
        noise_(std::sqrt(1 - profile.correlation * profile.correlation) * kLevelsPerDeviate) {
    size_t knot = 1;
    for (int level = 0; level < kLevels; ++level) {
      const float deviate = kQuantiles[0] + static_cast<float>(level) / kLevelsPerDeviate;
      if (deviate > kQuantiles[knot]) ++knot;
      const float along = (deviate - kQuantiles[knot - 1]) / (kQuantiles[knot] - kQuantiles[knot - 1]);
      codes_[level] = column.encode(std::lerp(profile.values[knot - 1], profile.values[knot], along));
    }
  }

  size_t index() const { return index_; }
  Subject subject() const { return subject_; }
  Code measure(float truth, Random& random) const {
    const int level = static_cast<int>(signal_ * truth + noise_ * quick_normal(random) + 0.5F * kLevels);
    return codes_[std::clamp(level, 0, kLevels - 1)];
  }

 private:
  static constexpr int kLevels = 1024;
  static constexpr float kLevelsPerDeviate = kLevels / (kQuantiles.back() - kQuantiles.front());

  size_t index_;
  Subject subject_;
  float signal_;
  float noise_;
  std::array<Code, kLevels> codes_{};
};

struct Instruments {
  std::vector<Instrument> of_bases;
  std::vector<Instrument> of_alleles;
  std::vector<Instrument> comparisons;
  std::vector<size_t> frequencies;  // from the smallest cohort
  uint64_t rare_only = 0;           // the scores that are not computed for common alleles

  Instruments() {
    const StoreColumns& columns = store_columns();
    for (size_t i = 0; i < columns.features.size(); ++i) {
      const Column& column = columns.features[i];
      if (column.is_frequency) {
        frequencies.push_back(i);
        continue;
      }
      const Profile& profile = profile_of(column);
      (profile.subject == Subject::base ? of_bases : of_alleles).emplace_back(i, column, profile);
      if (column.name == "M-CAP_score" || column.name == "MutPred_score") rare_only |= uint64_t{1} << i;
    }
    for (const Column& column : columns.comparisons) {
      comparisons.emplace_back(comparisons.size(), column, profile_of(column));
    }
  }
};

const Instruments& instruments() {
  static const Instruments all;
  return all;
}

void draw_frequencies(double frequency, Random& random, std::span<Code> features) {
  // The alleles sampled in one population of 1000 Genomes, ExAC, and gnomAD's exomes and genomes.
  constexpr std::array kCohortAlleles{1'000.0, 60'000.0, 110'000.0, 65'000.0};
  const std::vector<size_t>& columns = instruments().frequencies;
  for (size_t cohort = 0; cohort < columns.size(); ++cohort) {
    Code& code = features[columns[cohort]] = 0;
    if (frequency == 0) continue;
    const double alleles = kCohortAlleles.at(cohort);
    const double copies = std::floor(frequency * alleles * random.uniform(0.8, 1.1) + random.uniform());
    code = store_columns().features[columns[cohort]].encode(copies / alleles);
  }
}

}  // namespace

const StoreColumns& store_columns() {
  static const StoreColumns columns = parse_columns(Config::parse(
#include "dbnsfp4.inc"
      , "the built-in dbnsfp4.yaml"));
  return columns;
}

bool is_listed_by_transcript(const Column& column) {
  return !column.is_frequency && profile_of(column).subject == Subject::residue_by_transcript;
}

uint64_t draw_missing_scores(Random& random) {
  const bool neglected = random.chance(0.08);
  uint64_t missing = 0;
  for (const Instrument& instrument : instruments().of_alleles) {
    const bool of_protein = instrument.subject() != Subject::allele;
    if (random.chance(neglected ? 0.8 : of_protein ? 0.03 : 0.005))
      missing |= uint64_t{1} << instrument.index();
  }
  return missing;
}

void draw_base_scores(float constraint, Random& random, std::span<Code> features) {
  const float conservation = 0.85F * constraint + 0.53F * quick_normal(random);
  for (const Instrument& instrument : instruments().of_bases) {
    features[instrument.index()] = instrument.measure(conservation, random);
  }
}

void draw_allele_scores(const AlleleTruth& allele, Random& random, std::span<Code> features,
                        std::span<Code> comparisons) {
  const Instruments& all = instruments();
  // The predictors share their evidence, and so part of their error.
  const float predicted = 0.92F * allele.harm + 0.39F * quick_normal(random);
  uint64_t missing = allele.missing | (allele.frequency > 1e-3 ? all.rare_only : 0);
  if (random.chance(0.03))
    missing |= uint64_t{1} << all.of_alleles[random.below(all.of_alleles.size())].index();
  for (const Instrument& instrument : all.of_alleles) {
    const bool absent = (missing >> instrument.index() & 1) != 0 ||
                        (!allele.is_missense && instrument.subject() != Subject::allele);
    features[instrument.index()] = absent ? kMissingCode : instrument.measure(predicted, random);
  }
  draw_frequencies(allele.frequency, random, features);

  const size_t transcripts = comparisons.size() / all.comparisons.size();
  for (const Instrument& instrument : all.comparisons) {
    const std::span<Code> codes = comparisons.subspan(instrument.index() * transcripts, transcripts);
    const bool by_transcript = instrument.subject() == Subject::residue_by_transcript;
    const bool absent = !allele.is_missense || (!by_transcript && random.chance(0.02));
    std::fill(codes.begin(), codes.end(), absent ? kMissingCode : instrument.measure(predicted, random));
    if (!absent && by_transcript && random.chance(0.01)) codes.back() = instrument.measure(predicted, random);
  }
}

}  // namespace metarnn::simulate
