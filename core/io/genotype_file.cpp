#include "core/io/genotype_file.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/io/genotype_formats.h"
#include "core/io/htslib.h"
#include "core/io/ordered_pipeline.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

// Imputation programs round each genotype's probability, so a dosage can pass 2 slightly.
constexpr float kDosageSlack = 0.01F;

}  // namespace

void GenotypeReader::select(std::span<const std::string> ids) {
  people_ = match_ids(samples_, ids);
  selected_ = ids.size();
  std::vector<bool> seen(ids.size());
  for (const uint32_t person : people_) {
    if (person == kNobody) continue;
    if (seen[person]) reject("{}: two samples are named {}. Give each its own id", name_, quote(ids[person]));
    seen[person] = true;
  }
}

void GenotypeReader::scan(const SiteFilter& wanted,
                          const std::function<InOrder(std::vector<Genotypes>)>& work) {
  struct Piece {
    std::unique_ptr<GenotypeBatch> batch;
    InOrder finish;
  };
  Progress progress("testing", 0, "variants");
  run_in_order([&] { return std::make_unique<Piece>(Piece{new_batch()}); },
               [](Piece& piece) { return piece.batch->read(); },
               [&](Piece& piece) {
                 std::vector<Genotypes> alleles = piece.batch->decode(wanted);
                 for (Genotypes& allele : alleles) allele.count_minor_allele(selected_);
                 const size_t count = alleles.size();
                 piece.finish = work(std::move(alleles));
                 progress.advance(count);
               },
               [](Piece& piece) { std::exchange(piece.finish, {})(); });
}

std::vector<Path> plink_files(const Path& path) {
  const Path extension = path.extension();
  const bool named = extension == ".bed" || extension == ".bim" || extension == ".fam";
  const std::string prefix = (named ? Path(path).replace_extension() : path).string();
  std::error_code ignored;
  if (!named && (exists(path, ignored) || !exists(Path(prefix + ".bed"), ignored))) return {};
  return {prefix + ".bed", prefix + ".bim", prefix + ".fam"};
}

std::unique_ptr<GenotypeReader> open_genotypes(const Path& path, GenotypeField field) {
  if (const std::vector<Path> files = plink_files(path); !files.empty()) {
    if (field == GenotypeField::dosages) reject("{}: a PLINK bed file holds no dosages", path.string());
    return open_plink_genotypes(files);
  }
  SniffedFile file(path);
  const bool can_reopen = file.size() > 0 && !is_standard_stream(path);
  auto reader = file.format().format != bcf && can_reopen ? open_vcf_text_genotypes(path, field)
                                                          : open_htslib_genotypes(std::move(file), field);
  if (reader->samples().empty()) reject("{}: has no samples, so it holds no genotypes", reader->name());
  return reader;
}

RecordCalls::RecordCalls(const GenotypeSite& site, const SiteFilter& wanted) {
  for (const std::string_view alt : split(site.alt, ',')) {
    Genotypes& allele = alts_.emplace_back(Genotypes{site});
    allele.site.alt = alt;
    wanted_.push_back(wanted(allele.site));
  }
}

bool RecordCalls::any_wanted() const {
  return std::find(wanted_.begin(), wanted_.end(), true) != wanted_.end();
}

GenotypeField RecordCalls::choose(GenotypeField asked, bool has_hard_calls, bool has_dosages) {
  const bool dosages = asked == GenotypeField::automatic ? has_dosages : asked == GenotypeField::dosages;
  if (!(dosages ? has_dosages : has_hard_calls)) {
    reject("FORMAT has no {}", asked == GenotypeField::automatic ? "GT or DS" : dosages ? "DS" : "GT");
  }
  insists_on_dosages_ = asked == GenotypeField::dosages;
  for (Genotypes& allele : alts_) allele.from_dosages = dosages;
  return dosages ? GenotypeField::dosages : GenotypeField::hard_calls;
}

void RecordCalls::add_call(uint32_t person, std::span<const int> alleles) {
  if (alleles.empty() || std::ranges::find(alleles, kNoAllele) != alleles.end()) {
    for (Genotypes& allele : alts_) allele.missing.push_back(person);
    return;
  }
  for (const int allele : alleles) {
    if (allele == 0) continue;
    if (allele < 0 || allele > std::ssize(alts_) || alts_[allele - 1].site.alt == ".") {
      reject("a genotype has allele {}, which ALT does not list", allele);
    }
    std::vector<Genotypes::Carrier>& carriers = alts_[allele - 1].carriers;
    if (!carriers.empty() && carriers.back().person == person) continue;
    const auto copies = static_cast<float>(std::ranges::count(alleles, allele));
    carriers.push_back({person, 2 * copies / static_cast<float>(alleles.size())});
  }
}

void RecordCalls::add_dosages(uint32_t person, std::span<const float> dosages, std::span<const int> alleles) {
  if (std::ranges::all_of(dosages, [](float dosage) { return std::isnan(dosage); })) {
    return add_call(person, insists_on_dosages_ ? std::span<const int>() : alleles);
  }
  if (dosages.size() != alts_.size()) {
    reject("a DS field has {} values for {} ALT alleles", dosages.size(), alts_.size());
  }
  const float copies = alleles.size() == 1 && alleles[0] != kNoAllele ? 1 : 2;
  for (size_t i = 0; i < dosages.size(); ++i) {
    if (dosages[i] < -kDosageSlack || dosages[i] > copies + kDosageSlack) {
      reject("a DS field is {}, which is not from 0 to {}{}", dosages[i], copies,
             copies == 1 ? " as beside a haploid GT it must be" : "");
    }
    if (std::isnan(dosages[i])) alts_[i].missing.push_back(person);
    if (dosages[i] > 0) alts_[i].carriers.push_back({person, std::min(2 / copies * dosages[i], 2.0F)});
  }
}

void RecordCalls::move_to(std::vector<Genotypes>& batch) {
  for (size_t i = 0; i < alts_.size(); ++i) {
    if (wanted_[i]) batch.push_back(std::move(alts_[i]));
  }
}

}  // namespace metarnn
