#include "simulate/text_file.h"

#include "core/io/text_writer.h"

namespace metarnn::simulate {

Tally write_lines(const Genome& genome, const Path& path, std::string_view header,
                  const std::function<Lines(size_t, Cluster)>& lines_of) {
  TextWriter writer(path);
  writer.write(header);
  Tally counts;
  genome.for_each_cluster([&](size_t index, Cluster cluster) {
    return [&, lines = lines_of(index, std::move(cluster))] {
      writer.write(lines.text);
      counts.add(lines.counts);
    };
  });
  writer.commit();
  return counts;
}

}  // namespace metarnn::simulate
