#include "core/io/score_output.h"

#include "core/io/score_table_writer.h"
#include "core/io/score_text.h"
#include "core/text.h"

namespace metarnn {

std::optional<Shard> parse_shard(std::string_view text) {
  constexpr int64_t kMostShards = 100'000;
  const auto number = parse_integer(take_until(text, '/'));
  const auto count = parse_integer(text);
  if (!number || !count || *number < 1 || *number > *count || *count > kMostShards) return {};
  return Shard{static_cast<uint32_t>(*number), static_cast<uint32_t>(*count)};
}

bool names_hdf5_file(const Path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".h5" || extension == ".hdf5";
}

std::unique_ptr<ScoreOutput> open_score_output(const Path& path, ScoreHeader header, TranscriptRule rule) {
  return names_hdf5_file(path) ? open_score_table_writer(path, std::move(header))
                               : open_score_text_writer(path, std::move(header), rule);
}

}  // namespace metarnn
