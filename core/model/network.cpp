#include "core/model/network.h"

#include <cmath>

#include "core/random.h"

namespace metarnn {

std::string Shape::text() const {
  std::string result;
  for (const size_t units : gru) result += "BiGRU(" + std::to_string(units) + "), ";
  for (const size_t units : dense) result += "dense(" + std::to_string(units) + "), ";
  return result + "sigmoid";
}

Network zero_network(const Shape& shape) {
  using Floats = std::vector<float>;
  Network network{shape};
  size_t inputs = shape.inputs;
  for (const size_t units : shape.gru) {
    const size_t gates = 3 * units;
    const GruWeights weights{Floats(gates * inputs), Floats(gates * units), Floats(gates), Floats(gates)};
    network.gru.push_back({weights, weights});
    inputs = 2 * units;
  }
  for (const size_t units : shape.dense) {
    network.dense.push_back({Floats(units * inputs), Floats(units)});
    inputs = units;
  }
  network.dense.push_back({Floats(inputs), Floats(1)});
  return network;
}

Network random_network(const Shape& shape, uint64_t seed) {
  Network network = zero_network(shape);
  Random random(seed);
  for_each_array(network, [&](const std::string&, std::vector<float>& values, size_t rows) {
    const size_t fan_in = values.size() / rows;
    const double deviation = fan_in == 1 ? 0.3 : 1.5 / std::sqrt(static_cast<double>(fan_in));
    for (float& value : values) value = static_cast<float>(deviation * random.normal());
  });
  return network;
}

size_t parameter_count(const Network& network) {
  size_t count = 0;
  for_each_array(
      network, [&](const std::string&, const std::vector<float>& values, size_t) { count += values.size(); });
  return count;
}

}  // namespace metarnn
