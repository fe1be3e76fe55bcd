// The classifier sees only a store. These tests know the simulated genome that it came from.
#include "core/dataset/indel_classifier.h"

#include <map>
#include <set>

#include "simulate/files.h"
#include "simulate/rows.h"
#include "tests/support/files.h"
#include "tests/support/random_changes.h"

namespace metarnn {
namespace {

using simulate::Cluster;
using simulate::TranscriptModel;

class SimulatedIndels : public testing::Test {
 protected:
  static constexpr size_t kSmallBlocks = 150;

  const Store& make_store() {
    write_store(genome_, scratch_ / "store.h5", kSmallBlocks);
    return store_.emplace(scratch_ / "store.h5");
  }

  void for_each_change(int per_cluster, const std::function<void(const Cluster&, const Variant&)>& check) {
    Random random(11);
    for (size_t i = 0; i < genome_.size() && !HasFailure(); ++i) {
      const Cluster cluster = genome_.cluster(i);
      for (int n = 0; n < per_cluster && !HasFailure(); ++n) {
        const Variant variant = test::random_change(cluster, random);
        SCOPED_TRACE(variant.text());
        check(cluster, variant);
      }
    }
  }

  Dataset examples(const ClassifiedIndel& indel, TranscriptRule rule = TranscriptRule::all) {
    Dataset dataset{.kind = VariantKind::indel, .columns = simulate::store_columns().features};
    classifier_.add_examples(indel, rule, false, dataset);
    return dataset;
  }

  test::Scratch scratch_;
  simulate::Genome genome_{{.variants = 20'000, .seed = 5, .awkward = true}};
  std::optional<Store> store_;
  IndelClassifier classifier_{make_store()};
};

CodingChange change_on(const ClassifiedIndel& indel, const TranscriptModel& transcript) {
  for (const IndelOnTranscript& on : indel.transcripts) {
    if (on.transcript->id == transcript.id) return on.change;
  }
  return {};
}

// Whether the store has every base of the stretch, so that it can follow a repeat along it.
bool is_coding_or_splice_site(const TranscriptModel& transcript, Position first, Position last) {
  return std::ranges::any_of(transcript.exons, [&](const simulate::Exon& exon) {
    return exon.first - (&exon == &transcript.exons.front() ? 0 : 2) <= first &&
           last <= exon.last + (&exon == &transcript.exons.back() ? 0 : 2);
  });
}

// Such a repeat is seen from either end, and no spelling shows the store what lies between.
bool bridges_unknown_bases(const Cluster& cluster, const std::vector<Variant>& spellings) {
  std::string known;
  const Position last = spellings.back().locus.position + static_cast<int32_t>(spellings.back().ref.size());
  for (Position at = spellings[0].locus.position; at <= last; at = at + 1) {
    const auto has = [&](const TranscriptModel& model) { return is_coding_or_splice_site(model, at, at); };
    known += std::ranges::any_of(cluster.transcripts, has) ? 'y' : 'n';
  }
  return known.find("ny", known.find("yn")) != std::string::npos;
}

TEST_F(SimulatedIndels, EveryCodingSequenceAndExonIsRebuiltFromTheRows) {
  CodingRegions regions(*store_);
  for (size_t i = 0; i < genome_.size(); ++i) {
    const Cluster cluster = genome_.cluster(i);
    const std::span<const Transcript> stored = store_->transcripts(cluster.contig);
    for (const TranscriptModel& model : cluster.transcripts) {
      const auto index = std::ranges::find(stored, model.id, &Transcript::id) - stored.begin();
      const auto sequence = regions.sequence(cluster.contig, static_cast<uint32_t>(index));
      ASSERT_EQ(sequence->bases(), test::coding_text(cluster, model)) << model.id;
      // Nothing settles a last base that has no row and no stop after it.
      for (int32_t place = 1; place <= model.length() - (model.has_stop ? 0 : 1); ++place) {
        ASSERT_EQ(sequence->position_of(place), model.position_of(place)) << model.id << " " << place;
      }
    }
  }
}

TEST_F(SimulatedIndels, AChangeIsInFrameJustWhenTranslatingTheWholeGeneSaysSo) {
  std::map<IndelEffect, int> seen;
  for_each_change(80, [&](const Cluster& cluster, const Variant& variant) {
    const ClassifiedIndel indel = classifier_.classify(variant, Assembly::grch38);
    ASSERT_NE(indel.effect, IndelEffect::ref_mismatch);
    for (const TranscriptModel& transcript : cluster.transcripts) {
      SCOPED_TRACE(transcript.id);
      const CodingChange change = change_on(indel, transcript);
      ++seen[change.effect];
      const std::string bases = test::changed_coding_sequence(cluster, transcript, variant);
      const std::string before = test::translated(test::coding_text(cluster, transcript));
      const std::string after = test::translated(bases);
      const bool in_frame = !bases.empty() && bases.size() % 3 == 0 && after != before && after[0] == 'M' &&
                            after.find(kStop) == (transcript.has_stop ? after.size() - 1 : std::string::npos);
      if (change.effect == IndelEffect::in_frame) {
        ASSERT_TRUE(in_frame);
        ASSERT_EQ(before.substr(change.first_residue - 1, change.residues.size()), change.residues);
        ASSERT_EQ(std::string(before).replace(change.first_residue - 1, change.residues.size(),
                                              change.new_residues),
                  after);
      } else if (change.effect == IndelEffect::frameshift) {
        ASSERT_NE(bases.size() % 3, 0U);
      } else if (in_frame && transcript.has_stop && std::max(variant.ref.size(), variant.alt.size()) <= 48) {
        // Only a repeat that runs out of the known bases can hide it, or one that reaches the start codon.
        const std::vector<Variant> spellings = test::all_spellings(cluster, variant);
        const Position last =
            spellings.back().locus.position + static_cast<int32_t>(spellings.back().ref.size());
        ASSERT_FALSE(is_coding_or_splice_site(transcript, spellings[0].locus.position, last));
      }
    }
  });
  for (int effect = 0; effect <= static_cast<int>(IndelEffect::in_frame); ++effect) {
    EXPECT_GT(seen[static_cast<IndelEffect>(effect)], 5) << description(static_cast<IndelEffect>(effect));
  }
}

TEST_F(SimulatedIndels, EverySpellingGivesTheSameVariantAndWindows) {
  int respelled = 0;
  int anchored_in_intron = 0;
  for_each_change(40, [&](const Cluster& cluster, const Variant& variant) {
    const ClassifiedIndel expected = classifier_.classify(variant, Assembly::grch38);
    if (expected.effect != IndelEffect::in_frame) return;
    const TranscriptModel& transcript =
        *std::ranges::find(cluster.transcripts, examples(expected).transcripts.at(0), &TranscriptModel::id);
    std::vector<Variant> spellings = test::all_spellings(cluster, variant);
    if (bridges_unknown_bases(cluster, spellings)) return;
    const Position end = variant.locus.position + static_cast<int32_t>(variant.ref.size());
    const std::string before = cluster.bases(variant.locus.position - 7, 7);
    const std::string after = cluster.bases(end, 5);
    spellings.push_back({{cluster.contig, variant.locus.position - 7},
                         before + variant.ref + after,
                         before + variant.alt + after});
    spellings.push_back(expected.variant);
    for (const Variant& spelling : spellings) {
      const ClassifiedIndel indel = classifier_.classify(spelling, Assembly::grch38);
      const Position anchor = spelling.locus.position;
      if (indel.effect != IndelEffect::in_frame &&
          !is_coding_or_splice_site(transcript, anchor + 1,
                                    anchor + static_cast<int32_t>(spelling.ref.size() - 1))) {
        continue;  // spelled so far into an intron that the store cannot follow
      }
      ASSERT_EQ(indel.variant.text(), expected.variant.text()) << spelling.text();
      ASSERT_EQ(examples(indel).protein_changes, examples(expected).protein_changes) << spelling.text();
      ASSERT_EQ(examples(indel).allele_codes, examples(expected).allele_codes) << spelling.text();
      ++respelled;
      anchored_in_intron +=
          std::ranges::any_of(transcript.exons, [&](const auto& exon) { return anchor == exon.first - 1; });
    }
  });
  EXPECT_GT(respelled, 1500);
  EXPECT_GT(anchored_in_intron, 20);
}

TEST_F(SimulatedIndels, AWindowHoldsTheMissenseAllelesOfTheChangedCodonsAndOneOnEachSide) {
  std::map<std::pair<std::string, int32_t>, std::vector<Code>> alleles;
  for_each_row(genome_, [&](const SourceRow& row) {
    if (row.consequence != Consequence::missense) return;
    for (const SourceTranscript& on : row.transcripts) {
      std::vector<Code>& codes = alleles[{std::string(on.id), on.place}];
      codes.insert(codes.end(), row.features.begin(), row.features.end());
    }
  });
  int longest = 0;
  for_each_change(40, [&](const Cluster& cluster, const Variant& variant) {
    const Dataset dataset = examples(classifier_.classify(variant, Assembly::grch38));
    for (size_t window = 0; window < dataset.size(); ++window) {
      const TranscriptModel& transcript =
          *std::ranges::find(cluster.transcripts, dataset.transcripts[window], &TranscriptModel::id);
      const std::string before = test::coding_text(cluster, transcript);
      const std::string after = test::changed_coding_sequence(cluster, transcript, variant);
      // The 3'-most place is the one that leaves the longest shared start.
      const auto begin = std::ranges::mismatch(before, after).in1 - before.begin();
      const auto end =
          std::mismatch(before.rbegin(), before.rend() - begin, after.rbegin(), after.rend() - begin)
              .first.base() -
          before.begin();
      const int first = std::max<int>(1, begin / 3 * 3 - 2);
      const int last = std::min<int>(transcript.length(), (end + 2) / 3 * 3 + 3);
      longest = std::max(longest, last - first + 1);
      for (int row = 0; row < static_cast<int>(kIndelWindowRows); ++row) {
        const std::vector<Code> expected =
            first + row <= last ? alleles[{transcript.id, first + row}] : std::vector<Code>();
        ASSERT_TRUE(std::ranges::equal(dataset.alleles(window, row), expected))
            << transcript.id << " row " << row;
      }
    }
  });
  EXPECT_GT(longest, 30);
}

TEST_F(SimulatedIndels, Grch37SpellingsGiveTheSameChangeUnlessTheAssembliesDifferWithinIt) {
  std::map<std::string, int> seen;
  for_each_change(40, [&](const Cluster& cluster, const Variant& variant) {
    const ClassifiedIndel expected = classifier_.classify(variant, Assembly::grch38);
    if (expected.effect != IndelEffect::in_frame) return;
    const int32_t bases = static_cast<int32_t>(variant.ref.size()) - 1;
    const auto first = cluster.on_grch37(variant.locus.position);
    const auto last = cluster.on_grch37(variant.locus.position + bases);
    if (!first) return;
    const bool inverted = first->strand == Strand::reverse;
    const Variant there =
        inverted ? Variant{last->locus, test::other_strand(variant.ref), test::other_strand(variant.alt)}
                 : Variant{first->locus, variant.ref, variant.alt};
    const ClassifiedIndel indel = classifier_.classify(there, Assembly::grch37);
    if (last && std::abs(last->locus.position - first->locus.position) == bases) {
      ASSERT_EQ(indel.variant.text(), expected.variant.text());
      ASSERT_EQ(indel.effect, IndelEffect::in_frame);
      ++seen[inverted ? "inverted" : there.locus.contig != cluster.contig ? "moved" : "shifted"];
    } else if (variant.locus.position + bases > cluster.lift[0].last + 1) {
      ASSERT_NE(indel.effect, IndelEffect::in_frame);
      ++seen["broken"];
    }
  });
  EXPECT_EQ(seen.size(), 4U);
}

TEST_F(SimulatedIndels, AWrongRefBaseInCodingSequenceIsAMismatch) {
  for (size_t i = 0; i < genome_.size(); ++i) {
    const Cluster cluster = genome_.cluster(i);
    const TranscriptModel& transcript = cluster.transcripts[0];
    for (int32_t place = 1; place <= 12; ++place) {  // some of these bases have no row
      const Position at = transcript.position_of(place);
      const std::string wrong = cluster.bases(at - 2, 3) + cluster.bases(at + 1, 1);
      Variant variant{{cluster.contig, at - 2}, wrong, wrong.substr(0, 1)};
      variant.ref[2] = letter(complement(cluster.base(at)));
      ASSERT_EQ(classifier_.classify(variant, Assembly::grch38).effect, IndelEffect::ref_mismatch)
          << variant.text();
    }
  }
}

TEST_F(SimulatedIndels, TheMaxRuleDropsOnlyRepeatedWindowsAndCanonicalKeepsTheFirst) {
  size_t dropped = 0;
  for_each_change(10, [&](const Cluster&, const Variant& variant) {
    const ClassifiedIndel indel = classifier_.classify(variant, Assembly::grch38);
    if (indel.effect != IndelEffect::in_frame) return;
    const auto windows = [](const Dataset& dataset) {
      std::set<std::vector<std::vector<Code>>> distinct;
      for (size_t window = 0; window < dataset.size(); ++window) {
        std::vector<std::vector<Code>> rows(kIndelWindowRows);
        for (size_t row = 0; row < kIndelWindowRows; ++row) {
          rows[row].assign(dataset.alleles(window, row).begin(), dataset.alleles(window, row).end());
        }
        distinct.insert(rows);
      }
      return distinct;
    };
    const Dataset all = examples(indel);
    const Dataset for_max = examples(indel, TranscriptRule::max);
    ASSERT_EQ(windows(for_max), windows(all));
    ASSERT_EQ(for_max.size(), windows(all).size());
    ASSERT_THAT(examples(indel, TranscriptRule::canonical).transcripts,
                testing::ElementsAre(all.transcripts[0]));
    dropped += all.size() - for_max.size();
  });
  EXPECT_GT(dropped, 100U);
}

}  // namespace
}  // namespace metarnn
