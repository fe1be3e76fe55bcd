// The genotypes of a cohort, streamed from VCF, BCF or PLINK 1 files and decoded on all threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/cohort/genotypes.h"
#include "core/io/file_descriptor.h"

namespace metarnn {

// Automatic takes DS from a record that has it, and otherwise GT.
enum class GenotypeField : uint8_t { automatic, hard_calls, dosages };

// Whether a site's genotypes are wanted. It is called from several threads.
using SiteFilter = std::function<bool(const GenotypeSite&)>;

// Some records of a file, and the memory that holds them.
class GenotypeBatch {
 public:
  virtual ~GenotypeBatch() = default;
  // Takes the file's next records. False at its end.
  virtual bool read() = 0;
  // One entry an ALT allele, before count_minor_allele. Different batches may decode at once.
  virtual std::vector<Genotypes> decode(const SiteFilter& wanted) = 0;
};

class GenotypeReader {
 public:
  virtual ~GenotypeReader() = default;

  const std::string& name() const { return name_; }
  const std::vector<std::string>& samples() const { return samples_; }
  // PLINK files do not say which allele is the reference.
  virtual bool is_plink() const { return false; }

  // Numbers people by their place in `ids`, all of which are samples. Other samples are skipped.
  void select(std::span<const std::string> ids);
  // Of each sample, or kNobody.
  const std::vector<uint32_t>& people() const { return people_; }

  // Calls `work` on any thread with each batch of wanted alleles, and then what it returned, in file order.
  using InOrder = std::function<void()>;
  void scan(const SiteFilter& wanted, const std::function<InOrder(std::vector<Genotypes>)>& work);

 protected:
  // About how much of a file a batch holds.
  static constexpr size_t kBatchBytes = size_t{1} << 20;

  virtual std::unique_ptr<GenotypeBatch> new_batch() = 0;

  std::string name_;
  std::vector<std::string> samples_;

 private:
  std::vector<uint32_t> people_;
  size_t selected_ = 0;
};

// The .bed, .bim and .fam files, if `path` is one of them or their common prefix; otherwise nothing.
std::vector<Path> plink_files(const Path& path);
std::unique_ptr<GenotypeReader> open_genotypes(const Path& path, GenotypeField field);

}  // namespace metarnn
