#include "assoc/covariance.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "assoc/large_inverse.h"

namespace metarnn::assoc {
namespace {

// Dense kernels do about ten times the arithmetic a second, and fill-in takes most of what sparsity is left.
constexpr size_t kSmallestBlock = 48;
constexpr double kLeastDensity = 0.1;

// For each person, one person who stands for everyone connected to them.
std::vector<uint32_t> connected_groups(size_t people, std::span<const Kinship> kinships) {
  std::vector<uint32_t> parent(people);
  std::iota(parent.begin(), parent.end(), 0U);
  const auto root = [&](uint32_t person) {
    while (parent[person] != person) person = parent[person] = parent[parent[person]];
    return person;
  };
  for (const Kinship& kinship : kinships) {
    for (const Kinship::Entry& entry : kinship.entries) {
      const uint32_t joined = root(entry.column);
      parent[root(entry.row)] = joined;
    }
  }
  std::vector<uint32_t> groups(people);
  for (uint32_t person = 0; person < people; ++person) groups[person] = root(person);
  return groups;
}

}  // namespace

Covariance::Covariance(size_t people, std::span<const Kinship> kinships) : kinships_(kinships) {
  const std::vector<uint32_t> groups = connected_groups(people, kinships);
  std::vector<size_t> members(people);
  std::vector<double> entries(people);
  for (const uint32_t group : groups) ++members[group];
  for (const Kinship& kinship : kinships) {
    for (const Kinship::Entry& entry : kinship.entries) ++entries[groups[entry.row]];
  }
  std::vector<uint32_t> block_of(people, kNobody);
  for (size_t group = 0; group < people; ++group) {
    const auto size = static_cast<double>(members[group]);
    if (members[group] < kSmallestBlock || entries[group] < kLeastDensity * size * size / 2) continue;
    block_of[group] = blocks_.size();
    blocks_.push_back({});
  }
  seats_.reserve(people);
  for (const uint32_t group : groups) {
    const uint32_t block = block_of[group];
    seats_.push_back(
        {block, static_cast<uint32_t>(block == kNobody ? sparse_size_++ : blocks_[block].size++)});
  }
  size_t slots = sparse_size_;
  for (Block& block : blocks_) block.first_slot = std::exchange(slots, slots + block.size);
}

bool Covariance::factor(std::span<const double> diagonal, std::span<const double> variances) {
  std::vector<Kinship::Entry> sparse_entries;
  for (Block& block : blocks_) block.inverse = Matrix(block.size, block.size);
  // Seats keep people's order, so the lower triangle stays the lower triangle.
  const auto add = [&](uint32_t row, uint32_t column, double value) {
    const Seat& seat = seats_[row];
    if (seat.block == kNobody) {
      sparse_entries.push_back({seat.row, seats_[column].row, value});
    } else {
      blocks_[seat.block].inverse(seat.row, seats_[column].row) += value;
    }
  };
  for (uint32_t person = 0; person < seats_.size(); ++person) add(person, person, diagonal[person]);
  for (size_t k = 0; k < kinships_.size(); ++k) {
    for (const auto& [row, column, value] : kinships_[k].entries) add(row, column, variances[k] * value);
  }
  for (Block& block : blocks_) {
    auto inverted = large_inverse(std::move(block.inverse));
    if (!inverted) return false;
    block.inverse = std::move(*inverted);
  }
  return sparse_.factor(sparse_size_, sparse_entries);
}

void Covariance::solve(std::span<double> x) const {
  std::vector<double> slots(x.size());
  for (size_t person = 0; person < x.size(); ++person) slots[slot(seats_[person])] = x[person];
  sparse_.solve(std::span(slots).first(sparse_size_));
  for (size_t person = 0; person < x.size(); ++person) {
    const Seat& seat = seats_[person];
    if (seat.block == kNobody) {
      x[person] = slots[seat.row];
    } else {
      const Block& block = blocks_[seat.block];
      x[person] = dot(block.inverse.column(seat.row), std::span(slots).subspan(block.first_slot, block.size));
    }
  }
}

Matrix Covariance::gram(std::span<const SparseVector> columns) const {
  thread_local std::vector<double> scratch;  // zero between uses
  scratch.resize(std::max(scratch.size(), seats_.size()));
  const std::span<double> slots(scratch);

  // Entry (i, j) is left[i] . right[j]. Both are the whitened column in the sparse factor's slots. In a
  // block, left is the column itself and right is the block's inverse times it.
  std::vector<SparseVector> left(columns.size());
  Matrix result(columns.size(), columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    SparseVector in_factor;
    SparseVector in_blocks;
    in_factor.reserve(columns[j].size());
    for (const auto& [person, value] : columns[j]) {
      const Seat& seat = seats_[person];
      if (seat.block == kNobody) {
        in_factor.push_back({seat.row, value});
      } else {
        in_blocks.push_back({person, value});
      }
    }
    left[j] = sparse_.whiten(in_factor, slots);
    for (const auto& [index, value] : left[j]) slots[index] = value;
    for (const auto& [person, value] : in_blocks) {
      const Seat& seat = seats_[person];
      const Block& block = blocks_[seat.block];
      add_scaled(slots.subspan(block.first_slot, block.size), value, block.inverse.column(seat.row));
      left[j].push_back({static_cast<uint32_t>(slot(seat)), value});
    }
    for (size_t i = 0; i <= j; ++i) result(i, j) = result(j, i) = dot(left[i], slots);
    for (const SparseEntry& entry : left[j]) slots[entry.index] = 0;
    if (!in_blocks.empty()) std::fill(&slots[sparse_size_], slots.data() + seats_.size(), 0.0);
  }
  return result;
}

double Covariance::inverse_at(uint32_t row, uint32_t column) const {
  const Seat& seat = seats_[row];
  return seat.block == kNobody ? sparse_.inverse_at(seat.row, seats_[column].row)
                               : blocks_[seat.block].inverse(seats_[column].row, seat.row);
}

Covariance::Traces Covariance::traces() {
  sparse_.invert_selected();
  Traces result;
  for (uint32_t person = 0; person < seats_.size(); ++person) {
    result.inverse_diagonal.push_back(inverse_at(person, person));
  }
  for (const Kinship& kinship : kinships_) {
    double sum = 0;
    for (const auto& [row, column, value] : kinship.entries) {
      sum += (row == column ? 1 : 2) * value * inverse_at(row, column);
    }
    result.kinships.push_back(sum);
  }
  return result;
}

std::vector<double> multiply(const Kinship& kinship, std::span<const double> x) {
  std::vector<double> result(x.size());
  for (const auto& [row, column, value] : kinship.entries) {
    result[row] += value * x[column];
    if (row != column) result[column] += value * x[row];
  }
  return result;
}

}  // namespace metarnn::assoc
