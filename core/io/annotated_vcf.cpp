#include "core/io/annotated_vcf.h"

#include <htslib/hts_endian.h>

#include <charconv>
#include <cmath>

#include "core/error.h"
#include "core/io/htslib.h"
#include "core/text.h"

namespace metarnn {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool coded = text[i] == '%' && i + 2 < text.size() &&
                       std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
    decoded += coded ? static_cast<char>(byte) : text[i];
    if (coded) i += 2;
  }
  return decoded;
}

// The values of Number=A fields in one record.
class AlleleFields {
 public:
  AlleleFields(const VcfRecordReader& reader, bcf1_t& record) : reader_(reader), record_(record) {}

  // Empty if there is none.
  std::string_view text(const std::string& key, size_t alt) const {
    const bcf_info_t* info = find(key, BCF_BT_CHAR);
    if (info == nullptr) return {};
    const std::string_view list(reinterpret_cast<const char*>(info->vptr), info->len);
    const std::vector<std::string_view> values = split(list.substr(0, list.find('\0')), ',');
    if (values.size() == 1 && values[0] == ".") return {};
    require_one_each(key, values.size());
    return values[alt] == "." ? "" : values[alt];
  }

  std::optional<double> number(const std::string& key, size_t alt) const {
    const bcf_info_t* info = find(key, BCF_BT_FLOAT);
    if (info == nullptr || (info->len == 1 && std::isnan(le_to_float(info->vptr)))) return {};
    require_one_each(key, info->len);
    const float value = le_to_float(info->vptr + alt * sizeof(float));
    return std::isnan(value) ? std::nullopt : std::optional(value);
  }

 private:
  const bcf_info_t* find(const std::string& key, int type) const {
    const bcf_info_t* info = bcf_get_info(&reader_.header(), &record_, key.c_str());
    if (info == nullptr || info->vptr == nullptr || info->len <= 0) return nullptr;
    if (info->type != type) reject("{}: {} is not of the type that annotate writes", reader_.where(), key);
    return info;
  }

  void require_one_each(const std::string& key, size_t values) const {
    if (values + 1 == record_.n_allele) return;
    reject(
        "{}: {} has {} values for {} ALT alleles. Annotate the file again after splitting or merging records",
        reader_.where(), key, values, record_.n_allele - 1);
  }

  const VcfRecordReader& reader_;
  bcf1_t& record_;
};

bool truncates(std::string_view note) {
  return note == "stop" || note == "frameshift";
}

std::vector<AnnotatedAllele::Effect> read_effects(const VcfRecordReader& reader, const AlleleFields& fields,
                                                  const std::string& tag, size_t alt, std::string_view note) {
  std::vector<AnnotatedAllele::Effect> effects;
  const auto add = [&](std::string_view gene, std::optional<double> score, bool truncating) {
    if (!truncating && !(score >= 0 && score <= 1)) {
      reject(
          "{}: has a score that is not from 0 to 1, which cannot be a weight. Annotate with a model's scores",
          reader.where());
    }
    if (!gene.empty() && gene != ".") effects.push_back({percent_decoded(gene), score});
  };
  std::string_view by_gene = fields.text(tag + "_BY_GENE", alt);
  if (const auto score = fields.number(tag, alt); by_gene.empty() && (score || truncates(note))) {
    add(fields.text(tag + "_GENE", alt), score, !score);
  }
  while (!by_gene.empty()) {
    std::string_view effect = take_until(by_gene, '&');
    const std::string_view gene = take_until(effect, '|');
    add(gene, parse_number(effect), truncates(effect));
  }
  return effects;
}

void require_annotation(const VcfRecordReader& reader, const std::string& tag) {
  bcf_hrec_t* line = bcf_hdr_get_hrec(&reader.header(), BCF_HL_INFO, "ID", tag.c_str(), nullptr);
  if (line == nullptr) {
    reject("{}: has no INFO field {}. Run metarnn annotate on it, or give the --tag that was used",
           reader.name(), tag);
  }
  const int description = bcf_hrec_find_key(line, "Description");
  if (description >= 0 &&
      std::string_view(line->vals[description]).find("lower is more") != std::string_view::npos) {
    reject("{}: lower values of {} are more damaging, so they cannot be weights", reader.name(), tag);
  }
}

}  // namespace

void for_each_annotated_allele(const Path& path, const std::string& tag,
                               const std::function<void(const AnnotatedAllele&)>& visit) {
  VcfRecordReader reader(path);
  require_annotation(reader, tag);
  // Samples are then not parsed.
  if (bcf_hdr_set_samples(&reader.header(), nullptr, 0) != 0)
    fail("{}: cannot skip the samples", reader.name());
  const Htslib<bcf1_t> record = new_record();
  while (reader.next(*record)) {
    if (bcf_unpack(record.get(), BCF_UN_SHR) != 0 || record->pos >= kLastPosition.one_based()) {
      reject("{}: is malformed", reader.where());
    }
    const AlleleFields fields(reader, *record);
    for (size_t alt = 0; alt + 1 < record->n_allele; ++alt) {
      AnnotatedAllele allele{{record->d.id, bcf_seqname_safe(&reader.header(), record.get()),
                              Position::from_zero_based(record->pos), record->d.allele[0],
                              record->d.allele[alt + 1]}};
      // PASS is always filter 0.
      allele.failed_filter = record->d.n_flt > 0 && record->d.flt[0] != 0;
      allele.note = fields.text(tag + "_NOTE", alt);
      allele.effects = read_effects(reader, fields, tag, alt, allele.note);
      visit(allele);
    }
  }
}

}  // namespace metarnn
