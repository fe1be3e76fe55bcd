#include <algorithm>
#include <cmath>
#include <limits>

#include "core/dataset/example_source.h"
#include "core/dataset/locate.h"
#include "core/features/plan.h"

namespace metarnn {
namespace {

constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();
constexpr std::string_view kNotInStore = "skipped: not a missense allele of the store";

class SnvExamples : public ExampleSource {
 public:
  SnvExamples(const Store& store, TranscriptRule rule) : store_(store), rule_(rule) {}

  void add(std::span<const Label> labels, Dataset& dataset, Tally& counts) override {
    const Locus locus = labels.front().variant.locus;
    const auto [index, end] = store_.blocks_in({locus.contig, locus.position, locus.position});
    if (index == end) return counts.add(kNotInStore, labels.size());
    store_.read_block(index, block_);
    transcripts_ = store_.transcripts(block_.contig);
    plan_ = nullptr;
    for (const Label& label : labels) {
      std::vector<Reading> readings = missense_readings(label.variant);
      if (readings.empty()) {
        counts.add(kNotInStore);
        continue;
      }
      if (plan_ == nullptr) load_values(index);
      if (rule_ == TranscriptRule::canonical) readings.resize(1);
      for (auto reading = readings.begin(); reading != readings.end(); ++reading) {
        const auto repeats = [&](const Reading& earlier) { return are_alike(earlier, *reading); };
        if (rule_ == TranscriptRule::max && std::any_of(readings.begin(), reading, repeats)) continue;
        add_example(label, *reading, dataset);
      }
    }
  }

 private:
  // An allele on one transcript.
  struct Reading {
    uint32_t row = 0;
    size_t placement = 0;  // in the row's set
  };

  const Placement& placement_of(Reading reading) const {
    return block_.placements_of(block_.rows[reading.row])[reading.placement];
  }
  const Transcript& transcript_of(Reading reading) const {
    return transcripts_[placement_of(reading).transcript];
  }
  uint32_t entry_of(Reading reading) const { return plan_->answers.at(reading.row, reading.placement); }
  std::span<const Code> codes_of(uint32_t row) const {
    const size_t width = store_.columns().features.size();
    return std::span(codes_).subspan(row * width, width);
  }

  // Highest-ranked first.
  std::vector<Reading> missense_readings(const Variant& variant) const {
    std::vector<Reading> readings;
    for (const Row& row : rows_at(block_, variant.locus.position)) {
      if (row.consequence != Consequence::missense) continue;
      if (letter(row.ref) != variant.ref[0] || letter(row.alt) != variant.alt[0]) continue;
      for (size_t placement = 0; placement < block_.placements_of(row).size(); ++placement) {
        readings.push_back({static_cast<uint32_t>(&row - block_.rows.data()), placement});
      }
    }
    std::ranges::stable_sort(
        readings, [&](Reading a, Reading b) { return ranks_before(transcript_of(a), transcript_of(b)); });
    return readings;
  }

  void load_values(size_t index) {
    plan_ = &planner_.plan(block_);
    codes_.resize(block_.rows.size() * store_.columns().features.size());
    store_.read_codes(index, block_, codes_);
    comparisons_.clear();
    for (size_t column = 0; column < store_.columns().comparisons.size(); ++column) {
      comparisons_.push_back(store_.read_comparison(index, block_, column));
    }
  }

  bool are_alike(Reading a, Reading b) const {
    return entry_of(a) == entry_of(b) &&
           std::ranges::all_of(comparisons_, [&](const PerTranscript<Code>& codes) {
             return codes.at(a.row, a.placement) == codes.at(b.row, b.placement);
           });
  }

  void add_example(const Label& label, Reading reading, Dataset& dataset) {
    dataset.labels.push_back(label.pathogenic ? 1 : 0);
    dataset.variants.push_back(label.variant);
    dataset.transcripts.push_back(transcript_of(reading).id);
    dataset.genes.push_back(transcript_of(reading).gene);
    dataset.protein_changes.push_back(protein_change(reading));
    dataset.codons.push_back({block_.contig, codon_middle(reading)});

    float frequency = kNoValue;
    const auto note_frequency = [&](const Column& column, Code code) {
      const auto value = static_cast<float>(column.value(code).value_or(kNoValue));
      if (column.is_frequency) frequency = std::fmax(frequency, value);
      return value;
    };
    for (size_t i = 0; i < dataset.columns.size(); ++i)
      note_frequency(dataset.columns[i], codes_of(reading.row)[i]);
    for (size_t i = 0; i < comparisons_.size(); ++i) {
      dataset.comparisons.push_back(
          note_frequency(dataset.comparison_columns[i], comparisons_[i].at(reading.row, reading.placement)));
    }
    dataset.frequencies.push_back(frequency);

    std::array<WindowRow, kSnvWindowRows> rows{};
    for (const WindowRow& row : window_of(*plan_, entry_of(reading))) rows[row.row] = row;
    for (const WindowRow& row : rows) {
      row_codes_.clear();
      for (uint32_t entry = row.first_entry; entry < row.end_entry; ++entry) {
        const std::span<const Code> codes = codes_of(plan_->entry_row[entry]);
        row_codes_.insert(row_codes_.end(), codes.begin(), codes.end());
      }
      dataset.add_row(row_codes_);
    }
  }

  std::string protein_change(Reading reading) const {
    const Row& row = block_.rows[reading.row];
    const Placement& placement = placement_of(reading);
    if (placement.direction == 0) return ".";
    return row.aaref + std::to_string((placement.place(row.position) + 2) / 3) + row.aaalt;
  }

  // The middle base may lie across an intron. Every change to it but a stop is missense, so a whole store has
  // a row there.
  Position codon_middle(Reading reading) const {
    const Position position = block_.rows[reading.row].position;
    const Placement& placement = placement_of(reading);
    if (placement.direction == 0) return position;
    const size_t base = plan_->base_of(entry_of(reading));
    const size_t middle = base / 3 * 3 + 1;
    const uint32_t entry = plan_->base_start[middle];
    if (entry < plan_->base_start[middle + 1]) return block_.rows[plan_->entry_row[entry]].position;
    return position + placement.direction * (1 - static_cast<int32_t>(base % 3));
  }

  const Store& store_;
  TranscriptRule rule_;
  Block block_;
  std::span<const Transcript> transcripts_;
  Planner planner_;
  const Plan* plan_ = nullptr;  // null until a label of the block is missense
  std::vector<Code> codes_;
  std::vector<PerTranscript<Code>> comparisons_;
  std::vector<Code> row_codes_;
};

}  // namespace

std::unique_ptr<ExampleSource> snv_examples(const Store& store, TranscriptRule rule) {
  return std::make_unique<SnvExamples>(store, rule);
}

}  // namespace metarnn
