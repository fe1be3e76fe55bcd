// The two simulated VCFs: ClinVar's, and one person's.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "simulate/changes.h"
#include "simulate/files.h"
#include "simulate/streams.h"
#include "simulate/text_file.h"
#include "simulate/truth.h"

namespace metarnn::simulate {
namespace {

// A small gene runs out of new variants, so drawing gives up after this many tries for each one wanted.
constexpr uint64_t kTries = 8;

// The columns from QUAL on, for each variant.
using Records = std::map<Variant, std::string>;

std::string to_text(const Records& records) {
  std::string text;
  for (const auto& [variant, rest] : records) {
    text += fmt::format("{}\t{}\t.\t{}\t{}\t{}\n", name(variant.locus.contig),
                        variant.locus.position.one_based(), variant.ref, variant.alt, rest);
  }
  return text;
}

constexpr std::string_view kClinVarDefinitions =
    "##INFO=<ID=CLNREVSTAT,Number=.,Type=String,Description=\"Simulated review status\">\n"
    "##INFO=<ID=CLNSIG,Number=.,Type=String,Description=\"Simulated classification\">\n"
    "##INFO=<ID=CLNVC,Number=1,Type=String,Description=\"Variant type\">\n"
    "##INFO=<ID=GENEINFO,Number=1,Type=String,Description=\"Gene symbol and number\">\n"
    "##INFO=<ID=MC,Number=.,Type=String,Description=\"Consequence on the gene's main transcript\">\n";

// Classifies variants of one cluster.
class Curator {
 public:
  Curator(const Cluster& cluster, size_t index, uint64_t seed)
      : cluster_(cluster), index_(index), truth_(seed), random_(stream(seed, Purpose::labels, index)) {}

  void add_snvs(uint64_t missense) {
    for (uint64_t tries = kTries * missense; tries > 0 && missense > 0; --tries) {
      const TranscriptModel& transcript = draw_transcript(cluster_, random_);
      const CodingSnv snv = draw_snv(cluster_, transcript, random_);
      if (snv.consequence == Consequence::missense) {
        const double log_odds = truth_.missense_log_odds(cluster_.contig, transcript, snv.place, snv.alt);
        if (classify(snv.variant, transcript, "SO:0001583|missense_variant", "missense", log_odds))
          --missense;
      } else if (snv.consequence == Consequence::synonymous && random_.chance(0.3)) {
        add_other(snv.variant, transcript, "SO:0001819|synonymous_variant", "Likely_benign");
      } else if (snv.consequence == Consequence::stop_gained) {
        add_other(snv.variant, transcript, "SO:0001587|nonsense", "Pathogenic");
      }
    }
  }

  void add_indels(uint64_t in_frame) {
    for (uint64_t tries = kTries * in_frame; tries > 0 && in_frame > 0; --tries) {
      const TranscriptModel& transcript = draw_transcript(cluster_, random_);
      const bool keeps_frame = random_.chance(0.85);
      const std::optional<CodingIndel> indel = draw_indel(cluster_, transcript, keeps_frame, random_);
      if (!indel) continue;
      if (!keeps_frame) {
        add_other(indel->variant, transcript, "SO:0001589|frameshift_variant", "Pathogenic");
        continue;
      }
      const double log_odds =
          truth_.indel_log_odds(cluster_.contig, transcript, indel->first_place, indel->last_place);
      const char* term =
          indel->variant.ref.size() > 1 ? "SO:0001822|inframe_deletion" : "SO:0001821|inframe_insertion";
      if (classify(indel->variant, transcript, term, "in-frame", log_odds)) --in_frame;
    }
  }

  Lines lines() const { return {to_text(records_), counts_}; }

 private:
  // Whether a new variant was called pathogenic or benign.
  bool classify(const Variant& variant, const TranscriptModel& transcript, std::string_view term,
                std::string_view kind, double log_odds) {
    if (random_.chance(0.15)) {
      add_other(
          variant, transcript, term,
          random_.chance(0.8) ? "Uncertain_significance" : "Conflicting_classifications_of_pathogenicity");
      return false;
    }
    const bool pathogenic = random_.chance(1 / (1 + std::exp(-log_odds)));
    const std::array<std::string_view, 6> terms{
        "Benign",     "Likely_benign",     "Benign/Likely_benign",
        "Pathogenic", "Likely_pathogenic", "Pathogenic/Likely_pathogenic"};
    if (!add(variant, transcript, term, terms[(pathogenic ? 3 : 0) + random_.below(3)])) return false;
    counts_.add(fmt::format("{} {} labels", pathogenic ? "pathogenic" : "benign", kind));
    return true;
  }

  void add_other(const Variant& variant, const TranscriptModel& transcript, std::string_view term,
                 std::string_view significance) {
    if (add(variant, transcript, term, significance)) counts_.add("other ClinVar records");
  }

  bool add(const Variant& variant, const TranscriptModel& transcript, std::string_view term,
           std::string_view significance) {
    const char* review = significance.starts_with("Conflicting")       ? "conflicting_classifications"
                         : significance.find('/') != std::string::npos ? "multiple_submitters,_no_conflicts"
                                                                       : "single_submitter";
    const char* type = variant.is_snv()         ? "single_nucleotide_variant"
                       : variant.ref.size() > 1 ? "Deletion"
                                                : "Duplication";
    return records_
        .emplace(variant,
                 fmt::format(".\t.\tCLNREVSTAT=criteria_provided,_{};CLNSIG={};CLNVC={};GENEINFO={}:{};MC={}",
                             review, significance, type, transcript.gene, index_ + 1, term))
        .second;
  }

  const Cluster& cluster_;
  size_t index_;
  Truth truth_;
  Random random_;
  Records records_;
  Tally counts_;
};

constexpr std::string_view kSampleDefinitions =
    "##FILTER=<ID=LowQual,Description=\"Low quality\">\n"
    "##INFO=<ID=AC,Number=A,Type=Integer,Description=\"Copies of each ALT allele\">\n"
    "##INFO=<ID=AN,Number=1,Type=Integer,Description=\"Called alleles\">\n"
    "##INFO=<ID=DP,Number=1,Type=Integer,Description=\"Read depth\">\n"
    "##INFO=<ID=MQ,Number=1,Type=Float,Description=\"Mapping quality\">\n"
    "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">\n"
    "##FORMAT=<ID=AD,Number=R,Type=Integer,Description=\"Reads for each allele\">\n"
    "##FORMAT=<ID=DP,Number=1,Type=Integer,Description=\"Read depth\">\n"
    "##FORMAT=<ID=GQ,Number=1,Type=Integer,Description=\"Genotype quality\">\n";

constexpr uint64_t kRowsPerRecord = 20;
constexpr uint64_t kRecordsPerCodingRecord = 125;

// A variant of the territory, outside the cluster, where no other file says what the sequence is.
Variant draw_intergenic(const Region& territory, const Cluster& cluster, Random& random) {
  constexpr int32_t kLongest = 12;
  const auto [low, high] = random.chance(0.5) ? std::pair(territory.first, cluster.first - 1)
                                              : std::pair(cluster.last() + 1, territory.last);
  const int ref = random.between(0, 3);
  const auto base = [](int number) { return letter(static_cast<Base>(number % 4)); };
  Variant variant{
      {territory.contig, low + random.between(0, high - low - kLongest)}, {base(ref)}, {base(ref)}};
  if (random.chance(0.15)) {
    std::string& longer = random.chance(0.5) ? variant.ref : variant.alt;
    do longer += base(random.between(0, 3));
    while (std::ssize(longer) < kLongest && random.chance(0.55));
  } else {
    variant.alt = base(ref + 2);
    if (random.chance(0.33)) variant.alt = base(ref + (random.chance(0.5) ? 1 : 3));
    if (random.chance(0.01)) variant.alt = {base(ref + 1), ',', base(ref + 2)};
  }
  return variant;
}

Variant draw_coding(const Cluster& cluster, Random& random) {
  const TranscriptModel& transcript = draw_transcript(cluster, random);
  if (random.chance(0.25)) {
    if (auto indel = draw_indel(cluster, transcript, random.chance(0.7), random)) return indel->variant;
  }
  return draw_snv(cluster, transcript, random).variant;
}

std::string draw_call(const Variant& variant, Random& random) {
  const int depth = random.between(12, 48);
  const int reads = random.between(depth / 3, 2 * depth / 3);
  const bool two_alts = variant.alt.find(',') != std::string::npos;
  const bool homozygous = !two_alts && random.chance(0.38);
  const std::string genotype = two_alts     ? fmt::format("1/2:0,{},{}", reads, depth - reads)
                               : homozygous ? fmt::format("1/1:0,{}", depth)
                                            : fmt::format("0/1:{},{}", reads, depth - reads);
  const int quality = random.between(10, 1500);
  const int mapping = random.between(50, 60);
  return fmt::format("{}\t{}\tAC={};AN=2;DP={};MQ={}\tGT:AD:DP:GQ\t{}:{}:{}", quality,
                     quality < 50 ? "LowQual" : "PASS",
                     two_alts     ? "1,1"
                     : homozygous ? "2"
                                  : "1",
                     depth, mapping, genotype, depth, std::min(quality, 99));
}

}  // namespace

Tally write_clinvar(const Genome& genome, const Path& path, const LabelCounts& counts) {
  const uint64_t rows = genome.options().variants;
  const uint64_t missense = std::min(rows, counts.missense.value_or(std::min<uint64_t>(rows / 10, 100'000)));
  const uint64_t indels = std::min(rows, counts.indels.value_or(std::min<uint64_t>(rows / 50, 20'000)));
  return write_lines(
      genome, path, vcf_header(kClinVarDefinitions, ""), [&](size_t i, const Cluster& cluster) {
        Curator curator(cluster, i, genome.options().seed);
        curator.add_snvs(genome.share_before(i + 1, missense) - genome.share_before(i, missense));
        curator.add_indels(genome.share_before(i + 1, indels) - genome.share_before(i, indels));
        return curator.lines();
      });
}

Tally write_sample(const Genome& genome, const Path& path) {
  const uint64_t total = genome.options().variants / kRowsPerRecord;
  const std::string header = vcf_header(kSampleDefinitions, "\tFORMAT\tSIMULATED");
  return write_lines(genome, path, header, [&](size_t i, const Cluster& cluster) {
    Random random = stream(genome.options().seed, Purpose::sample, i);
    std::map<Position, Variant> variants;  // one a position, so that they agree on REF
    for (uint64_t number = genome.share_before(i, total); number < genome.share_before(i + 1, total);) {
      const Variant variant = (number + 1) % kRecordsPerCodingRecord == 0
                                  ? draw_coding(cluster, random)
                                  : draw_intergenic(genome.territory(i), cluster, random);
      if (variants.emplace(variant.locus.position, variant).second) ++number;
    }
    Records records;
    for (const auto& [position, variant] : variants) records.emplace(variant, draw_call(variant, random));
    Lines lines{to_text(records)};
    lines.counts.add("sample records", records.size());
    return lines;
  });
}

}  // namespace metarnn::simulate
