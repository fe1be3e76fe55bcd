#include "simulate/cohort.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/io/text_writer.h"
#include "simulate/changes.h"
#include "simulate/pedigree.h"
#include "simulate/streams.h"
#include "simulate/text_file.h"
#include "simulate/truth.h"

namespace metarnn::simulate {
namespace {

// The streams of a cohort. The lowest two bits of a key.
enum Part : uint8_t { kFamilies, kVariants, kCovariates, kTraits };

struct CohortVariant {
  std::string gene;
  bool pathogenic = false;
  std::vector<Genotypes::Carrier> carriers;
};

using Variants = std::map<Variant, CohortVariant>;

std::string person_id(size_t person) {
  return fmt::format("P{}", person + 1);
}

class Study {
 public:
  Study(const Genome& genome, const CohortOptions& options)
      : genome_(genome), options_(options), truth_(genome.options().seed), pedigree_(draw_pedigree()) {}

  Tally write_vcf(const Path& path) const {
    std::string samples = "\tFORMAT";
    std::string reference_calls;
    for (size_t person = 0; person < options_.people; ++person) {
      samples += '\t' + person_id(person);
      reference_calls += "\t0/0";
    }
    const std::string header =
        vcf_header("##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">\n", samples);
    return write_lines(genome_, path, header, [&](size_t index, const Cluster& cluster) {
      Lines lines;
      for (const auto& [variant, drawn] : draw_variants(index, cluster)) {
        lines.text += fmt::format("{}\t{}\t.\t{}\t{}\t.\tPASS\t.\tGT", name(variant.locus.contig),
                                  variant.locus.position.one_based(), variant.ref, variant.alt);
        const size_t start = lines.text.size();
        (lines.text += reference_calls) += '\n';
        for (const auto& [person, dosage] : drawn.carriers) {
          lines.text.replace(start + 4 * size_t{person} + 1, 3, dosage == 1 ? "0/1" : "1/1");
        }
        lines.counts.add("variants in the cohort");
      }
      return lines;
    });
  }

  // ALT is the first allele, as PLINK makes it on reading a VCF.
  Tally write_plink(const Path& folder) const {
    TextWriter bed(folder / "cohort.bed");
    TextWriter bim(folder / "cohort.bim");
    TextWriter fam(folder / "cohort.fam");
    for (size_t person = 0; person < options_.people; ++person) {
      fam.write(fmt::format("{0} {0} 0 0 0 -9\n", person_id(person)));
    }
    bed.write("\x6c\x1b\x01");
    Tally counts;
    genome_.for_each_cluster([&](size_t index, const Cluster& cluster) {
      return [&, variants = draw_variants(index, cluster)] {
        for (const auto& [variant, drawn] : variants) {
          bim.write(fmt::format("{}\t{}\t0\t{}\t{}\t{}\n", name(variant.locus.contig), variant.text(),
                                variant.locus.position.one_based(), variant.alt, variant.ref));
          std::string row((options_.people + 3) / 4, '\xff');
          for (const auto& [person, dosage] : drawn.carriers) {
            row[person / 4] = static_cast<char>(row[person / 4] ^ (dosage == 1 ? 1 : 3) << 2 * (person % 4));
          }
          bed.write(row);
        }
        counts.add("variants in the cohort", variants.size());
      };
    });
    for (TextWriter* file : {&bed, &bim, &fam}) file->commit();
    return counts;
  }

  void write_kinship(const Path& path) const {
    std::string text = "id1\tid2\tvalue\n";
    for (const auto& [row, column, value] : pedigree_.relationships().entries) {
      text += fmt::format("{}\t{}\t{}\n", person_id(row), person_id(column), value);
    }
    write_text_file(path, text);
  }

  void write_traits(const Path& folder) const {
    Random random = random_for(kCovariates);
    std::vector<std::string> rows;
    std::vector<double> fixed_effects;
    for (size_t person = 0; person < options_.people; ++person) {
      const int age = random.between(30, 80);
      const int sex = random.between(0, 1);
      rows.push_back(fmt::format("{}\t{}\t{}", person_id(person), age, sex));
      fixed_effects.push_back(0.01 * (age - 55) + 0.2 * sex);
    }
    std::string text = "id\tage\tsex";
    std::string causal = "trait\tgene\n";
    for (size_t trait = 1; trait <= options_.traits; ++trait) {
      const std::string suffix = trait == 1 ? "" : std::to_string(trait);
      text += fmt::format("\ttrait{0}\tdisease{0}", suffix);
      std::vector<double> liabilities = fixed_effects;
      for (const std::string& gene : add_genetics(trait, liabilities)) {
        causal += fmt::format("trait{}\t{}\n", suffix, gene);
      }
      const std::vector<double> status = disease_status(liabilities, options_.cases);
      for (size_t i = 0; i < rows.size(); ++i)
        rows[i] += fmt::format("\t{:.4f}\t{}", liabilities[i], status[i]);
    }
    for (const std::string& row : rows) text += '\n' + row;
    write_text_file(folder / "pheno.tsv", text + '\n');
    write_text_file(folder / "causal.tsv", causal);
  }

 private:
  Random random_for(Part part, uint64_t index = 0) const {
    return stream(genome_.options().seed, Purpose::cohort, index << 2 | part);
  }

  Pedigree draw_pedigree() const {
    Random random = random_for(kFamilies);
    return {options_.people, random};
  }

  // A coding variant, and the log odds that it is pathogenic.
  std::pair<Variant, double> draw_change(const Cluster& cluster, const TranscriptModel& transcript,
                                         Random& random) const {
    if (random.chance(0.08)) {
      const bool in_frame = random.chance(0.6);
      if (const auto indel = draw_indel(cluster, transcript, in_frame, random)) {
        return {indel->variant, in_frame ? truth_.indel_log_odds(cluster.contig, transcript,
                                                                 indel->first_place, indel->last_place)
                                         : INFINITY};
      }
    }
    const CodingSnv snv = draw_snv(cluster, transcript, random);
    if (snv.consequence == Consequence::missense) {
      return {snv.variant, truth_.missense_log_odds(cluster.contig, transcript, snv.place, snv.alt)};
    }
    return {snv.variant, snv.consequence == Consequence::stop_gained ? INFINITY : -INFINITY};
  }

  Variants draw_variants(size_t index, const Cluster& cluster) const {
    Random random = random_for(kVariants, index);
    Variants variants;
    const double wanted = options_.variants_per_codon * cluster.transcripts.front().length() / 3;
    for (int drawn = 0; drawn < wanted; ++drawn) {
      const TranscriptModel& transcript = draw_transcript(cluster, random);
      auto [variant, log_odds] = draw_change(cluster, transcript, random);
      const bool pathogenic = random.chance(1 / (1 + std::exp(-log_odds)));
      // Even on a log scale, from about one copy up. Selection keeps pathogenic alleles rarer.
      const double lowest = 0.5 / static_cast<double>(options_.people);
      const double highest = std::max(lowest, pathogenic ? 0.005 : random.chance(0.05) ? 0.5 : 0.01);
      auto carriers = pedigree_.draw_carriers(lowest * std::pow(highest / lowest, random.uniform()), random);
      if (carriers.empty()) continue;
      variants.emplace(std::move(variant), CohortVariant{transcript.gene, pathogenic, std::move(carriers)});
    }
    return variants;
  }

  // Adds relatives' resemblance, noise and the causal genes' effects, and returns those genes.
  std::vector<std::string> add_genetics(size_t trait, std::vector<double>& liabilities) const {
    Random random = random_for(kTraits, trait);
    const std::vector<double> polygenic = pedigree_.draw_polygenic(random);
    for (size_t person = 0; person < liabilities.size(); ++person) {
      liabilities[person] +=
          std::sqrt(kHeritability) * polygenic[person] + std::sqrt(1 - kHeritability) * random.normal();
    }
    std::vector<size_t> clusters(genome_.size());
    std::iota(clusters.begin(), clusters.end(), 0);
    random.shuffle(clusters);
    clusters.resize(std::min<size_t>(clusters.size(), options_.causal_genes));
    std::vector<std::string> genes;
    for (const size_t index : clusters) {
      const Cluster cluster = genome_.cluster(index);
      const std::string& gene = genes.emplace_back(cluster.transcripts.front().gene);
      for (const auto& [variant, drawn] : draw_variants(index, cluster)) {
        if (!drawn.pathogenic || drawn.gene != gene) continue;
        for (const auto& [person, dosage] : drawn.carriers) liabilities[person] += options_.effect * dosage;
      }
    }
    return genes;
  }

  const Genome& genome_;
  CohortOptions options_;
  Truth truth_;
  Pedigree pedigree_;
};

}  // namespace

std::vector<double> disease_status(const std::vector<double>& liabilities, double cases) {
  std::vector<double> sorted = liabilities;
  const auto threshold =
      sorted.begin() + std::min(std::ssize(sorted) - 1, std::lround((1 - cases) * sorted.size()));
  std::ranges::nth_element(sorted, threshold);
  std::vector<double> status = liabilities;
  for (double& value : status) value = value >= *threshold ? 1 : 0;
  return status;
}

Tally write_cohort(const Genome& genome, const CohortOptions& options, const Path& folder) {
  const Study study(genome, options);
  Tally counts = options.plink ? study.write_plink(folder) : study.write_vcf(folder / "cohort.vcf.gz");
  study.write_kinship(folder / "kinship.tsv");
  study.write_traits(folder);
  counts.add("people in the cohort", options.people);
  return counts;
}

}  // namespace metarnn::simulate
