#include "core/io/example_arrays.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {

void write_preprocessing(Hdf5Writer& file, const Preprocessing& preprocessing) {
  file.write_strings("features", preprocessing.features);
  file.write("is_frequency", preprocessing.is_frequency);
  file.write("uses_frequency", preprocessing.uses_frequency);
  file.write("center", preprocessing.center);
  file.write("scale", preprocessing.scale);
  file.write("informative", preprocessing.informative);
  file.write("covariance", preprocessing.covariance, {preprocessing.size(), preprocessing.size()});
}

Preprocessing read_preprocessing(const Hdf5Reader& file) {
  Preprocessing result;
  result.features = file.read_strings("features");
  const size_t size = result.size();
  file.check(size >= 1 && size <= kMostColumns,
             fmt::format("it has {} features, and the limits are 1 and {}", size, kMostColumns));
  result.is_frequency = file.read<uint8_t>("is_frequency", size);
  result.uses_frequency = file.read<uint8_t>("uses_frequency", size);
  result.center = file.read<float>("center", size);
  result.scale = file.read<float>("scale", size);
  result.informative = file.read<uint8_t>("informative", size);
  result.covariance = file.read<double>("covariance", size * size);
  file.check(std::ranges::all_of(result.covariance, [](double value) { return std::isfinite(value); }),
             "covariance is not finite");
  for (size_t i = 0; i < size; ++i) {
    file.check(std::isfinite(result.center[i]) && std::isfinite(result.scale[i]) && result.scale[i] > 0,
               fmt::format("the center or scale of {} is unusable", quote(result.features[i])));
  }
  return result;
}

void write_variants(Hdf5Writer& file, const std::string& name, std::span<const Variant> variants) {
  std::vector<std::string> texts;
  texts.reserve(variants.size());
  for (const Variant& variant : variants) texts.push_back(variant.text());
  file.write_strings(name, texts);
}

std::vector<Variant> read_variants(const Hdf5Reader& file, const std::string& name) {
  std::vector<Variant> variants;
  for (const std::string& text : file.read_strings(name)) {
    std::optional<Variant> variant = parse_variant(text);
    if (!variant) file.check(false, fmt::format("{} holds {}, which is not a variant", name, quote(text)));
    variants.push_back(std::move(*variant));
  }
  return variants;
}

void write_loci(Hdf5Writer& file, const std::string& name, std::span<const Locus> loci) {
  std::vector<int32_t> numbers;
  for (const Locus& locus : loci) {
    numbers.insert(numbers.end(), {static_cast<int32_t>(locus.contig), locus.position.one_based()});
  }
  file.write(name, numbers, {loci.size(), 2});
}

std::vector<Locus> read_loci(const Hdf5Reader& file, const std::string& name, size_t count) {
  const std::vector<int32_t> numbers = file.read<int32_t>(name, 2 * count);
  std::vector<Locus> loci;
  for (size_t at = 0; at < numbers.size(); at += 2) {
    const Position position(numbers[at + 1]);
    if (numbers[at] < 1 || numbers[at] > kContigCount || position < Position(1) || position > kLastPosition) {
      file.check(false, name + " holds a place outside the genome");
    }
    loci.push_back({contig_number(numbers[at]), position});
  }
  return loci;
}

}  // namespace metarnn
