// The rules that say which variants are the same one, and which pool of a gene and a class each belongs to.
#pragma once

#include "core/cohort/variant_calls.h"
#include "core/tally.h"

namespace metarnn::phenotype {

// A variant's words are the terms of its consequence and, in a table, the fields of its name.
struct VariantClass {
  std::string name;
  std::vector<std::string> any;      // it has one of these words
  std::vector<std::string> and_any;  // and one of these, unless there are none
};

// For variants that come in a table. docs/phenotype.md describes each.
struct NameRules {
  char separator = '_';
  std::vector<std::string> types;
  size_t identity = 0;      // 0 for the whole name
  size_t letters_only = 0;  // a field, from 1; 0 for none
  std::vector<std::string> ignore_endings;
};

struct PoolingRules {
  NameRules names;
  std::vector<std::string> genes;
  std::vector<VariantClass> classes;  // the first that fits applies
};

struct PooledVariant {
  std::string identity;
  std::string name;
  std::string pool;  // GENE_CLASS, or empty
};

struct PooledCalls {
  std::string file;
  std::vector<PooledVariant> variants;  // by identity, each once
  std::vector<SampleCalls> samples;     // their lists are ascending and share nothing
  bool from_vcf = false;
  std::vector<std::string> contigs;
};

PooledCalls pool_calls(VariantCalls calls, const PoolingRules& rules, Tally& counts);

// Equal for samples of one name that carry the same variants, in whatever file.
uint64_t fingerprint(const PooledCalls& calls, const SampleCalls& sample);

}  // namespace metarnn::phenotype
