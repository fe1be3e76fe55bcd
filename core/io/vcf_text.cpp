// Text VCF. New fields are spliced into a line; nothing after INFO is parsed, and nothing else changes.
#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/io/bcf_encoding.h"
#include "core/io/field_scan.h"
#include "core/io/line_reader.h"
#include "core/io/ordered_pipeline.h"
#include "core/io/vcf_formats.h"
#include "core/io/vcf_header.h"
#include "core/io/vcf_index.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr size_t kFixedColumns = 8;

bool is_replaced(std::string_view key, const VcfRewrite& plan) {
  return std::ranges::find(plan.replaced_fields, key) != plan.replaced_fields.end();
}

inline std::optional<int64_t> parse_coordinate(std::string_view text) {
  constexpr size_t kMostDigits = 18;  // so that adding a length cannot overflow
  if (text.empty() || text.size() > kMostDigits) return {};
  int64_t value = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') return {};
    value = 10 * value + (digit - '0');
  }
  return value;
}

std::string_view info_of(std::string_view from_info) {
  return take_until(from_info, '\t');
}

// As an index has it: END, or else the end of REF.
int64_t last_base(const VcfSite& site, std::string_view info) {
  while (!info.empty()) {
    const std::string_view field = take_until(info, ';');
    if (!field.starts_with("END=")) continue;
    if (const auto end = parse_coordinate(field.substr(4)); end >= site.position) return *end;
  }
  return site.position + std::ssize(site.ref) - 1;
}

// The INFO column without the replaced fields, and with `added` at its end.
std::string edited_info(std::string_view info, std::string_view added, const VcfRewrite& plan) {
  std::vector<std::string> fields;
  if (!trim(info).empty() && trim(info) != ".") {
    for (const std::string_view field : split(info, ';')) {
      if (!is_replaced(field.substr(0, field.find('=')), plan)) fields.emplace_back(field);
    }
  }
  if (!added.empty()) {
    // A column that ends in a semicolon still does, so that removing our fields gives it back as it was.
    const bool ends_open = !fields.empty() && fields.back().empty();
    fields.emplace(fields.end() - (ends_open ? 1 : 0), added);
  }
  return fields.empty() ? "." : join(fields, ";");
}

// A chunk of lines on its way through the pipeline.
class Batch {
 public:
  Batch(const VcfRewrite& plan, size_t columns)
      : plan_(plan), columns_(columns), editor_(plan.make_editor()) {}

  TextChunk& chunk() { return chunk_; }
  InfoEditor& editor() { return *editor_; }
  // Read so far; with problem(), the last is the bad one.
  uint64_t lines() const { return lines_; }
  uint64_t left_out() const { return left_out_; }
  const std::string& problem() const { return problem_; }
  // As stored, or as text if it is to become BCF.
  std::string_view output() const { return output_; }

  void process() {
    parse();
    if (!problem_.empty()) return;
    added_.clear();
    editor_->edit(sites_, added_);
    if (plan_.output == nullptr) return;
    edit_info_columns();
    output_.clear();
    if (plan_.output->is_compressed() && !plan_.output->is_bcf()) {
      chunk_.append_compressed(edits_, output_);
    } else {
      chunk_.append_plain(edits_, output_);
    }
  }

 private:
  size_t offset(const char* at) const { return at - chunk_.text().data(); }

  void parse() {
    sites_.clear();
    tails_.clear();
    edits_.clear();
    lines_ = left_out_ = 0;
    for (std::string_view rest = chunk_.text(); !rest.empty() && problem_.empty();) {
      const std::string_view line = take_line(rest);
      ++lines_;
      if (!parse_record(line, rest.empty() && !chunk_.text().ends_with('\n'))) continue;
      if (plan_.regions == nullptr ||
          is_in_regions(sites_.back(), last_base(sites_.back(), info_of(tails_.back())), *plan_.regions)) {
        continue;
      }
      sites_.pop_back();
      tails_.pop_back();
      ++left_out_;
      const size_t begin = offset(line.data());
      if (edits_.empty() || edits_.back().end != begin) edits_.push_back({begin, begin, {}});
      edits_.back().end = offset(rest.data());
    }
  }

  // False for a blank line or a bad one.
  bool parse_record(std::string_view line, bool lacks_end) {
    std::array<size_t, kFixedColumns - 1> ends;
    const auto column = [&](size_t i) {
      return std::string_view(&line[ends[i - 1] + 1], ends[i] - ends[i - 1] - 1);
    };
    const auto count_columns = [&] { return count_byte(line, '\t') + 1; };
    if (find_field_ends(line, '\t', ends) && (!lacks_end || count_columns() >= columns_)) {
      if (const auto position = parse_coordinate(column(1))) {
        sites_.emplace_back() = {line.substr(0, ends[0]), *position, column(3), column(4)};
        tails_.emplace_back(line.begin() + ends.back() + 1, line.end());
        return true;
      }
    }
    if (trim(line).empty()) return false;
    const size_t columns = count_columns();
    if (line.starts_with('#')) {
      problem_ = "is a header line among the records. Join VCFs with `bcftools concat`";
    } else if (lacks_end && columns < columns_) {
      problem_ = "stops midway, so the file was cut short. Copy or download it again";
    } else if (columns < kFixedColumns) {
      problem_ = fmt::format("has {} of the {} columns from CHROM to INFO. They must have tabs between them",
                             columns, kFixedColumns);
    } else {
      problem_ = fmt::format("has the POS {}, which must be a whole number", quote(column(1)));
    }
    problem_ = quote(line) + ' ' + problem_;
    return false;
  }

  // One search through the chunk finds the columns that may hold old fields.
  void edit_info_columns() {
    const std::string_view text = chunk_.text();
    const std::string& prefix = plan_.replaced_fields.front();
    const auto removals = std::ssize(edits_);
    size_t next_old = find_text(text, prefix);
    auto next_added = added_.begin();
    for (size_t site = 0; site < tails_.size(); ++site) {
      const size_t begin = offset(tails_[site].data());
      if (next_old < begin) next_old = begin + find_text(text.substr(begin), prefix);
      const bool has_added = next_added != added_.end() && next_added->site == site;
      if (!has_added && next_old >= begin + tails_[site].size()) continue;
      const std::string_view info = info_of(tails_[site]);
      if (!has_added && next_old >= begin + info.size()) continue;
      std::string edited =
          edited_info(info, has_added ? std::string_view((next_added++)->fields) : "", plan_);
      if (edited != info) edits_.push_back({begin, begin + info.size(), std::move(edited)});
    }
    std::ranges::inplace_merge(edits_, edits_.begin() + removals, {}, &TextEdit::begin);
  }

  const VcfRewrite& plan_;
  size_t columns_;
  std::unique_ptr<InfoEditor> editor_;
  TextChunk chunk_;
  std::vector<VcfSite> sites_;
  std::vector<std::string_view> tails_;  // of the sites' lines, from INFO on
  std::vector<NewInfo> added_;
  std::vector<TextEdit> edits_;
  std::string output_;
  uint64_t lines_ = 0;
  uint64_t left_out_ = 0;
  std::string problem_;
};

class TextVcf final : public VcfInput {
 public:
  TextVcf(Path path, SniffedFile file) : path_(std::move(path)), reader_(std::move(file)) {
    TextChunk chunk;
    while (reader_.read(chunk)) {
      reader_.inflate(chunk);
      reader_.align(chunk);
      std::string_view rest = chunk.text();
      if (header_.empty() && rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
      while (!rest.empty()) {
        const std::string_view line = take_line(rest);
        header_.append(line.data(), rest.data());
        if (!take_header_line(line)) continue;
        reader_.put_back(chunk, chunk.text().size() - rest.size());
        return;
      }
    }
    reject("{}: {}", name(),
           header_.empty() ? "is empty, where a VCF is needed" : "has no #CHROM line, so it was cut short");
  }

  const std::string& name() const override { return reader_.file().name(); }
  const std::string& header() const override { return header_; }

  uint64_t rewrite(const VcfRewrite& plan) override {
    std::optional<TextToBcf> bcf;
    if (plan.output != nullptr && plan.output->is_bcf()) {
      bcf.emplace(edited_header(plan), name(), *plan.output);
    } else if (plan.output != nullptr) {
      plan.output->write(edited_header(plan));
    }
    const auto ranges = plan.regions != nullptr && reader_.is_bgzf()
                            ? indexed_ranges(path_, nullptr, *plan.regions)
                            : std::nullopt;
    if (ranges) reader_.restrict_to(*ranges);

    Progress progress("annotating", ranges ? 0 : reader_.file().size(), "bytes");
    uint64_t shown = 0;
    uint64_t left_out = 0;
    const auto read = [&](Batch& batch) {
      if (!ranges) progress.advance(reader_.file_offset() - std::exchange(shown, reader_.file_offset()));
      return reader_.read(batch.chunk());
    };
    const auto write = [&](Batch& batch) {
      lines_ += batch.lines();
      left_out += batch.left_out();
      if (!batch.problem().empty()) {
        reject("{}, {}: {}", name(), ranges ? "read through its index" : fmt::format("line {}", lines_),
               batch.problem());
      }
      batch.editor().finish_batch();
      if (bcf) {
        bcf->write(batch.output());
      } else if (plan.output != nullptr) {
        plan.output->write_packed(batch.output());
      }
    };
    run_linked_in_order([&] { return std::make_unique<Batch>(plan, columns_); }, read,
                        [&](Batch& batch) { reader_.inflate(batch.chunk()); },
                        [&](Batch& batch) { reader_.align(batch.chunk()); },
                        [](Batch& batch) { batch.process(); }, write,
                        std::min(default_in_flight(), kMostBatchesInFlight));
    if (bcf) bcf->finish();
    return left_out;
  }

 private:
  // True for the header's last line.
  bool take_header_line(std::string_view line) {
    ++lines_;
    if (line.find('\0') != std::string_view::npos) {
      reject("{}: is not a VCF or a BCF. If it is a workbook or UTF-16 text, save it as UTF-8 text", name());
    }
    if (line.find("\r#") != std::string_view::npos) {
      reject("{}: its lines end in a carriage return alone. Save it with Unix or Windows line ends", name());
    }
    if (!line.starts_with("#CHROM")) {
      if (line.starts_with('#') || trim(line).empty()) return false;
      reject(
          "{}, line {}: {} comes before any #CHROM line. A VCF starts with ## lines, without quotes, and "
          "then that one",
          name(), lines_, quote(line));
    }
    if (!line.starts_with("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO")) {
      reject(
          "{}, line {}: must name the columns #CHROM, POS, ID, REF, ALT, QUAL, FILTER and INFO, with tabs "
          "between them",
          name(), lines_);
    }
    const size_t columns = count_byte(trim(line), '\t') + 1;
    if (columns > kFixedColumns + 1) columns_ = columns;  // FORMAT counts only with samples
    return true;
  }

  std::string edited_header(const VcfRewrite& plan) const {
    const std::string_view line_end = header_.ends_with("\r\n") ? "\r\n" : "\n";
    std::string header;
    for (std::string_view rest = header_; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (rest.empty()) {
        for (const std::string& added : plan.new_header_lines) header.append(added).append(line_end);
      }
      if (line.starts_with("##INFO=") && is_replaced(header_value(line, "ID").value_or(""), plan)) continue;
      if (!line.starts_with("##" + plan.replaced_line_key + '=')) header.append(line.data(), rest.data());
    }
    return header;
  }

  Path path_;
  ChunkReader reader_;
  std::string header_;
  size_t columns_ = kFixedColumns;
  uint64_t lines_ = 0;
};

}  // namespace

std::unique_ptr<VcfInput> open_text_vcf(const Path& path, SniffedFile file) {
  return std::make_unique<TextVcf>(path, std::move(file));
}

}  // namespace metarnn
