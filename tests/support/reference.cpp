#include "tests/support/reference.h"

#include <algorithm>
#include <cmath>

namespace metarnn::test::reference {
namespace {

double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

Values affine(const std::vector<float>& weights, const std::vector<float>& bias, const Values& x) {
  Values y(bias.begin(), bias.end());
  for (size_t i = 0; i < x.size(); ++i) {
    for (size_t o = 0; o < y.size(); ++o) y[o] += weights[o * x.size() + i] * x[i];
  }
  return y;
}

Values gru_step(const GruWeights& weights, const Values& x, const Values& h) {
  const Values from_input = affine(weights.input, weights.input_bias, x);
  const Values from_state = affine(weights.recurrent, weights.recurrent_bias, h);
  const size_t units = h.size();
  Values next(units);
  for (size_t u = 0; u < units; ++u) {
    const double reset = sigmoid(from_input[u] + from_state[u]);
    const double update = sigmoid(from_input[units + u] + from_state[units + u]);
    const double candidate = std::tanh(from_input[2 * units + u] + reset * from_state[2 * units + u]);
    next[u] = (1 - update) * candidate + update * h[u];
  }
  return next;
}

double logit(const Network& network, Window window) {
  Values last_states;
  for (size_t layer = 0; layer < network.gru.size(); ++layer) {
    Window outputs(window.size());
    last_states.clear();
    for (size_t direction = 0; direction < 2; ++direction) {
      Values h(network.shape.gru[layer]);
      for (size_t step = 0; step < window.size(); ++step) {
        const size_t row = direction == 0 ? step : window.size() - 1 - step;
        if (window[row].empty()) continue;
        h = gru_step(network.gru[layer][direction], window[row], h);
        outputs[row].insert(outputs[row].end(), h.begin(), h.end());
      }
      last_states.insert(last_states.end(), h.begin(), h.end());
    }
    window = outputs;
  }
  Values x = network.shape.kind == VariantKind::snv ? window.at(5) : last_states;
  for (size_t layer = 0; layer + 1 < network.dense.size(); ++layer) {
    x = affine(network.dense[layer].weight, network.dense[layer].bias, x);
    for (double& value : x) value = std::max(value, 0.0);
  }
  return affine(network.dense.back().weight, network.dense.back().bias, x)[0];
}

// Solves A x = b by Gaussian elimination, where each row of `system` is a row of A and then b.
Values solve(std::vector<Values> system) {
  const size_t n = system.size();
  for (size_t pivot = 0; pivot < n; ++pivot) {
    for (size_t row = pivot + 1; row < n; ++row) {
      const double factor = system[row][pivot] / system[pivot][pivot];
      for (size_t column = pivot; column <= n; ++column)
        system[row][column] -= factor * system[pivot][column];
    }
  }
  Values x(n);
  for (size_t row = n; row-- > 0;) {
    x[row] = system[row][n];
    for (size_t column = row + 1; column < n; ++column) x[row] -= system[row][column] * x[column];
    x[row] /= system[row][row];
  }
  return x;
}

}  // namespace

Values prepare(std::span<const Column> columns, const Preprocessing& preprocessing,
               std::span<const Code> codes) {
  const size_t n = preprocessing.size();
  Values x(n);
  std::vector<size_t> observed;
  std::vector<size_t> missing;
  for (size_t i = 0; i < n; ++i) {
    const size_t column = find_column(columns, preprocessing.features[i]).value();
    const std::optional<double> value = columns[column].value(codes[column]);
    (value ? observed : missing).push_back(i);
    if (!value || preprocessing.informative[i] == 0) continue;
    x[i] = ((columns[column].is_frequency ? std::log10(*value + 1e-6) : *value) - preprocessing.center[i]) /
           preprocessing.scale[i];
  }
  if (missing.empty()) return x;

  // The conditional mean of a Gaussian: S[missing, observed] inverse(S[observed, observed]) x[observed].
  std::vector<Values> system;
  for (const size_t i : observed) {
    Values& row = system.emplace_back();
    for (const size_t j : observed) row.push_back(preprocessing.covariance[i * n + j]);
    row.push_back(x[i]);
  }
  const Values solved = solve(system);
  for (const size_t i : missing) {
    for (size_t j = 0; j < observed.size(); ++j)
      x[i] += preprocessing.covariance[i * n + observed[j]] * solved[j];
  }
  return x;
}

double score(std::span<const Network> members, const Window& window) {
  double sum = 0;
  for (const Network& member : members) sum += logit(member, window);
  return sigmoid(sum / static_cast<double>(members.size()));
}

double score(std::span<const Network> members, const Windows& windows, size_t window) {
  Window rows(windows.rows);
  for (size_t r = 0; r < windows.rows; ++r) {
    if (windows.live(window, r)) rows[r].assign(windows.row(window, r).begin(), windows.row(window, r).end());
  }
  return score(members, rows);
}

void Source::add(const SourceRow& row) {
  if (row.consequence != Consequence::missense) return;
  Allele allele{row.locus, row.alt, {}, {row.features.begin(), row.features.end()}};
  for (const SourceTranscript& transcript : row.transcripts) {
    allele.transcripts.emplace_back(transcript.id, transcript.place);
    by_place_[{row.locus.contig, std::string(transcript.id), transcript.place}].push_back(alleles_.size());
  }
  alleles_.push_back(allele);
}

std::vector<std::vector<size_t>> Source::window_alleles(size_t allele, const std::string& transcript,
                                                        int32_t place) const {
  std::vector<std::vector<size_t>> rows(11);
  const auto codon_of = [](int32_t base) { return (base - 1) / 3; };
  for (int32_t k = -5; k <= 5 && place != kNoPlace; ++k) {
    if (place + k < 1 || std::abs(codon_of(place + k) - codon_of(place)) > 1) continue;
    const auto found = by_place_.find({alleles_[allele].locus.contig, transcript, place + k});
    if (found != by_place_.end()) rows[5 + k] = found->second;
  }
  rows[5] = {allele};
  return rows;
}

std::map<Source::Key, double> Source::scores(std::span<const Column> columns, const Model& model) const {
  std::vector<Values> prepared;
  prepared.reserve(alleles_.size());
  for (const Allele& allele : alleles_)
    prepared.push_back(prepare(columns, model.preprocessing, allele.codes));
  const auto score_of = [&](const std::vector<std::vector<size_t>>& rows) {
    Window window(rows.size());
    for (size_t r = 0; r < rows.size(); ++r) {
      for (const size_t member : rows[r]) {
        window[r].resize(prepared[member].size());
        for (size_t i = 0; i < window[r].size(); ++i)
          window[r][i] += prepared[member][i] / static_cast<double>(rows[r].size());
      }
    }
    return score(model.members, window);
  };

  std::map<Key, double> result;
  for (size_t a = 0; a < alleles_.size(); ++a) {
    std::map<std::vector<std::vector<size_t>>, double> known;
    for (const auto& [transcript, place] : alleles_[a].transcripts) {
      const auto [window, is_new] = known.try_emplace(window_alleles(a, transcript, place));
      if (is_new) window->second = score_of(window->first);
      result[{alleles_[a].locus, alleles_[a].alt, transcript}] = window->second;
    }
  }
  return result;
}

}  // namespace metarnn::test::reference
