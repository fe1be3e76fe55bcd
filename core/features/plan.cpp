#include "core/features/plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "core/features/preprocessing.h"
#include "core/input_error.h"

namespace metarnn {
namespace {

// Some of the rows at one position: the index of the position's first row, above a bit for each of its rows.
// Equal keys are equal context rows, the union of two is their bitwise or, and 0 is a masked base.
using BaseKey = uint64_t;
constexpr int kRowBits = kMostRowsAtPosition;

constexpr uint32_t first_row(BaseKey key) {
  return static_cast<uint32_t>(key >> kRowBits);
}
constexpr uint64_t row_bits(BaseKey key) {
  return key & ((uint64_t{1} << kRowBits) - 1);
}

constexpr uint32_t kNoCodon = 0;  // the plan's first codon is empty, and so never answers for a row

}  // namespace

class Planner::State {
 public:
  const Plan& plan(const Block& block) {
    start(block);
    group_rows_by_set();
    list_exons();
    for (auto exon = exons_.begin(); exon != exons_.end();) {
      const auto end =
          std::find_if(exon, exons_.end(), [&](const Exon& e) { return e.transcript != exon->transcript; });
      plan_transcript({exon, end});
      exon = end;
    }
    for (const Exon& unplaced : unplaced_) {
      for (const Site& site : sites_of(unplaced.set)) {
        const std::array<BaseKey, 9> alone{0, 0, 0, site.key};
        plan_codon(alone.data(), unplaced.transcript);
      }
    }
    return finish();
  }

 private:
  // The missense rows of one placement set at one position.
  struct Site {
    Position position;
    BaseKey key;
  };

  // The part of a transcript that one placement set covers. Codons count from 1.
  struct Exon {
    uint32_t transcript;
    int32_t first_codon;
    int32_t last_codon;
    uint32_t set;
    Placement placement;
  };

  struct PlannedCodon {
    uint32_t next_at_position = kNoCodon;  // another window of a codon that starts at the same position
    bool is_first_answer = false;          // `by_row` points here for all of its rows
  };

  std::span<const Site> sites_of(size_t set) const {
    return std::span(sites_).subspan(site_begin_[set] + 1, site_last_[set] - site_begin_[set]);
  }

  void start(const Block& block) {
    block_ = &block;
    entries_ = 0;
    keys_.clear();
    codons_.clear();
    plan_.base_start.assign(1, 0);
    plan_.answers.by_row.assign(block.rows.size(), kNoEntry);
    plan_.answers.exceptions.clear();
    codon_at_row_.assign(block.rows.size(), kNoCodon);
    append_codon(std::array<BaseKey, 3>{}.data());
  }

  const Plan& finish() {
    append_codon(std::array<BaseKey, 3>{}.data());
    plan_.entry_row.resize(entries_);
    std::sort(plan_.answers.exceptions.begin(), plan_.answers.exceptions.end(),
              [](const auto& a, const auto& b) {
                return std::tie(a.row, a.placement) < std::tie(b.row, b.placement);
              });
    return plan_;
  }

  // Each set's sites follow one sentinel. How many alleles a base has is unpredictable, so this has no
  // branch.
  void group_rows_by_set() {
    const std::vector<Row>& rows = block_->rows;
    const size_t sets = block_->set_start.size() - 1;
    site_begin_.assign(sets + 1, 0);
    for (const Row& row : rows) ++site_begin_[row.placement_set + 1];
    for (size_t set = 0; set < sets; ++set) site_begin_[set + 1] += site_begin_[set] + 1;
    site_last_ = site_begin_;
    sites_.resize(std::max<size_t>(sites_.size(), site_begin_[sets]));
    for (size_t set = 0; set < sets; ++set) sites_[site_begin_[set]] = {};

    uint32_t first = 0;
    for (uint32_t i = 0; i < rows.size(); ++i) {
      const Row& row = rows[i];
      first += (i - first) * static_cast<uint32_t>(row.position != rows[first].position);
      if (row.consequence != Consequence::missense) continue;
      uint32_t& last = site_last_[row.placement_set];
      const auto is_new = static_cast<uint32_t>(sites_[last].position != row.position);
      const BaseKey so_far = sites_[last].key & (uint64_t{is_new} - 1);
      last += is_new;
      sites_[last] = {row.position, so_far | BaseKey{first} << kRowBits | BaseKey{1} << (i - first)};
    }
  }

  void list_exons() {
    exons_.clear();
    unplaced_.clear();
    for (uint32_t set = 0; set + 1 < block_->set_start.size(); ++set) {
      const std::span<const Site> sites = sites_of(set);
      if (sites.empty()) continue;
      for (const Placement& placement : block_->placement_set(set)) {
        if (placement.direction == 0) {
          unplaced_.push_back({placement.transcript, 0, 0, set, placement});
          continue;
        }
        const auto [low, high] =
            std::minmax({placement.place(sites.front().position), placement.place(sites.back().position)});
        if (low < 1 || high > kLastPlace)
          throw InputError("the store is damaged: a row lies outside its transcript");
        exons_.push_back({placement.transcript, (low + 2) / 3, (high + 2) / 3, set, placement});
      }
    }
    std::sort(exons_.begin(), exons_.end(), [](const Exon& a, const Exon& b) {
      return std::tie(a.transcript, a.first_codon, a.set) < std::tie(b.transcript, b.first_codon, b.set);
    });
  }

  // Lays the transcript out in `by_place_`, where codon c is at [3c, 3c + 3), and leaves that all zero again.
  void plan_transcript(std::span<const Exon> exons) {
    for (const Exon& exon : exons) {
      by_place_.resize(std::max<size_t>(by_place_.size(), 3 * (exon.last_codon + 2)));
      BaseKey* base_at = by_place_.data() + 2;
      const Placement placement = exon.placement;
      for (const Site& site : sites_of(exon.set)) base_at[placement.place(site.position)] |= site.key;
    }
    int32_t codon = 1;
    for (const Exon& exon : exons) {
      for (codon = std::max(codon, exon.first_codon); codon <= exon.last_codon; ++codon) {
        plan_codon(&by_place_[3 * (codon - 1)], exon.transcript);
      }
    }
    for (const Exon& exon : exons) {
      std::fill(&by_place_[3 * exon.first_codon], &by_place_[3 * (exon.last_codon + 1)], 0);
    }
  }

  template <size_t Codons>
  static bool same(const BaseKey* a, const BaseKey* b) {
    BaseKey difference = 0;
#pragma GCC unroll 9
    for (size_t i = 0; i < 3 * Codons; ++i) difference |= a[i] ^ b[i];
    return difference == 0;
  }

  // `window` is nine bases, of which the middle three are to be scored.
  void plan_codon(const BaseKey* window, uint32_t transcript) {
    const BaseKey lead = window[3] != 0 ? window[3] : window[4] != 0 ? window[4] : window[5];
    if (lead == 0) return;
    uint32_t& latest = codon_at_row_[first_row(lead)];
    uint32_t codon = latest;
    while (codon != kNoCodon && !same<3>(&keys_[3 * (codon - 1)], window))
      codon = codons_[codon].next_at_position;

    if (codon == kNoCodon) {
      const auto is_owned = [&](BaseKey key) { return key != 0 && block_->owns(first_row(key)); };
      if (std::none_of(window + 3, window + 6, is_owned)) return;
      codon = append_window(window);
      codons_[codon] = {latest, record_answers(codon, transcript)};
      latest = codon;
    } else if (!codons_[codon].is_first_answer) {
      record_answers(codon, transcript);
    }
  }

  // Reuses as much of the plan's end as the window starts with, and returns the window's middle codon.
  uint32_t append_window(const BaseKey* window) {
    const BaseKey* end = keys_.data() + keys_.size();
    const size_t reused = codons_.size() >= 2 && same<2>(end - 6, window) ? 2
                          : same<1>(end - 3, window)                      ? 1
                                                                          : 0;
    for (size_t codon = reused; codon < 3; ++codon) append_codon(window + 3 * codon);
    return static_cast<uint32_t>(codons_.size() - 2);
  }

  void append_codon(const BaseKey* bases) {
    if (plan_.entry_row.size() < entries_ + 3 * kMostRowsAtPosition) {
      plan_.entry_row.resize(entries_ + 4096);
    }
    uint32_t* entry_row = plan_.entry_row.data();
    uint32_t entries = entries_;
    for (const BaseKey key : std::span(bases, 3)) {
      uint64_t bits = row_bits(key);
      do {  // three at a time, without a branch on how many there are
        for (int allele = 0; allele < 3; ++allele) {
          entry_row[entries] = first_row(key) + std::countr_zero(bits | uint64_t{1} << kRowBits);
          entries += static_cast<uint32_t>(bits != 0);
          bits &= bits - 1;
        }
      } while (bits != 0);
      keys_.push_back(key);
      plan_.base_start.push_back(entries);
    }
    entries_ = entries;
    codons_.emplace_back();
  }

  // Returns whether the codon is the first answer for all of its rows.
  bool record_answers(uint32_t codon, uint32_t transcript) {
    bool is_first = true;
    const uint32_t end = plan_.base_start[3 * codon + 3];
    for (uint32_t entry = plan_.base_start[3 * codon]; entry < end; ++entry) {
      const uint32_t row = plan_.entry_row[entry];
      if (!block_->owns(row)) continue;
      uint32_t& answer = plan_.answers.by_row[row];
      if (answer == kNoEntry) answer = entry;
      if (answer == entry) continue;
      is_first = false;
      const std::span<const Placement> set = block_->placements_of(block_->rows[row]);
      const auto own = std::find_if(set.begin(), set.end(),
                                    [&](const Placement& p) { return p.transcript == transcript; });
      if (own == set.end())
        throw InputError("the store is damaged: two bases have one place in a transcript");
      plan_.answers.exceptions.push_back({row, static_cast<uint16_t>(own - set.begin()), entry});
    }
    return is_first;
  }

  const Block* block_ = nullptr;
  Plan plan_;
  uint32_t entries_ = 0;
  std::vector<BaseKey> keys_;  // for each base of the plan
  std::vector<PlannedCodon> codons_;
  std::vector<uint32_t> codon_at_row_;  // the latest scored codon whose first live base has this first row

  std::vector<Site> sites_;
  std::vector<uint32_t> site_begin_;
  std::vector<uint32_t> site_last_;
  std::vector<Exon> exons_;
  std::vector<Exon> unplaced_;
  std::vector<BaseKey> by_place_;
};

Planner::Planner() : state_(std::make_unique<State>()) {}
Planner::~Planner() = default;
Planner::Planner(Planner&&) noexcept = default;
Planner& Planner::operator=(Planner&&) noexcept = default;

const Plan& Planner::plan(const Block& block) {
  return state_->plan(block);
}

size_t Plan::base_of(uint32_t entry) const {
  return std::upper_bound(base_start.begin(), base_start.end(), entry) - base_start.begin() - 1;
}

void add_window(const Plan& plan, uint32_t entry, std::span<const Code> codes, RowPreparer& preparer,
                Windows& windows) {
  const size_t window = windows.add();
  const size_t columns = preparer.binding().columns();
  std::array<float, kMostColumns> prepared{};
  for (const WindowRow& row : window_of(plan, entry)) {
    if (row.first_entry == row.end_entry) continue;
    const std::span<float> mean = windows.unmask(window, row.row);
    for (uint32_t allele = row.first_entry; allele < row.end_entry; ++allele) {
      preparer.prepare(codes.subspan(plan.entry_row[allele] * columns, columns), prepared);
      for (size_t i = 0; i < mean.size(); ++i) mean[i] += prepared[i];
    }
    for (float& sum : mean) sum /= static_cast<float>(row.end_entry - row.first_entry);
  }
}

std::array<WindowRow, 9> window_of(const Plan& plan, uint32_t entry) {
  const size_t own = plan.base_of(entry);
  std::array<WindowRow, 9> rows{};
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t base = own / 3 * 3 - 3 + i;
    rows[i] = base == own
                  ? WindowRow{kSnvCenterRow, entry, entry + 1}
                  : WindowRow{kSnvCenterRow + base - own, plan.base_start[base], plan.base_start[base + 1]};
  }
  return rows;
}

}  // namespace metarnn
