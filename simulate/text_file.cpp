#include "simulate/text_file.h"

#include <fmt/core.h>

#include "core/io/text_writer.h"

namespace metarnn::simulate {

std::string vcf_header(std::string_view definitions, std::string_view sample_columns) {
  std::string text = "##fileformat=VCFv4.2\n##source=metarnn simulate\n##reference=GRCh38\n";
  for (int number = 1; number <= kContigCount; ++number) {
    const Contig contig = contig_number(number);
    text += fmt::format("##contig=<ID={},length={}>\n", name(contig), length(contig, Assembly::grch38));
  }
  return fmt::format("{}{}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO{}\n", text, definitions,
                     sample_columns);
}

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
