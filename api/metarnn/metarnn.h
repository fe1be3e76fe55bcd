// metarnn as a library: look scores up in a table, or compute them with a model. It needs C++17 and no other
// headers. Every method may be called from several threads at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace metarnn::api {

// What every function here throws: the message says what was wrong, and with which file.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Assembly { grch38, grch37 };

// As in a VCF: `17` or `chr17`, a 1-based position, and one ALT.
struct Variant {
  std::string chromosome;
  int64_t position = 0;
  std::string ref;
  std::string alt;
};

struct Score {
  std::string gene;
  std::string transcript;
  double value = 0;  // as the commands print it
};

struct Answer {
  std::vector<Score> scores;  // on each transcript, the highest-ranked first
  std::string note;           // why there are none, such as `synonymous`, `ref_mismatch` or `not_coding`
};

// A score table, from `metarnn score`.
class Table {
 public:
  explicit Table(const std::string& path);

  // One answer for each variant. Many at a time, in genome order, is quickest.
  std::vector<Answer> look_up(const std::vector<Variant>& variants, Assembly assembly) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

// A missense or indel model, from `metarnn train`. It runs on the CPU.
class Model {
 public:
  explicit Model(const std::string& path);

  const std::vector<std::string>& features() const;
  // 11 for missense variants, and 58 for indels.
  size_t window_rows() const;

  // Each variant's scores from the annotations in a store, the highest-ranked transcript first. A variant
  // that is not of the model's kind, or that the store does not cover, has none.
  std::vector<std::vector<Score>> score(const std::string& store, const std::vector<Variant>& variants,
                                        Assembly assembly) const;
  // One score for each prepared window. `values` is [count, window_rows, features], and `mask` is
  // [count, window_rows], with 1 for a live row.
  std::vector<float> score_windows(std::vector<float> values, std::vector<uint8_t> mask) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace metarnn::api

#pragma GCC visibility pop
