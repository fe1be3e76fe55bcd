#include "phenotype/pooling.h"

#include <algorithm>
#include <cctype>
#include <tuple>
#include <unordered_map>

#include "core/error.h"
#include "core/random.h"
#include "core/text.h"

namespace metarnn::phenotype {
namespace {

constexpr uint32_t kIgnored = -1;

using Words = std::vector<std::string_view>;

bool has_any(const Words& words, const std::vector<std::string>& wanted) {
  return std::ranges::find_first_of(words, wanted, equals_ignoring_case) != words.end();
}

// A variant as one line or column of the file gives it.
struct Spelling {
  PooledVariant variant;
  size_t rank;  // of its class; past the last if it has no pool
  uint32_t index;
};

class Pooler {
 public:
  Pooler(const PoolingRules& rules, const VariantCalls& calls) : rules_(rules), calls_(calls) {
    for (const std::string& gene : rules.genes) genes_[to_lower(gene)] = gene;
    for (const std::string& gene : rules.genes) genes_[gene] = gene;
  }

  bool ignores(const CalledVariant& variant) const {
    return !calls_.from_vcf &&
           std::ranges::any_of(rules_.names.ignore_endings, [&](const std::string& ending) {
             return to_lower(variant.name).ends_with(to_lower(ending));
           });
  }

  Spelling read(uint32_t index) const {
    const CalledVariant& variant = calls_.variants[index];
    const Words fields = calls_.from_vcf ? Words() : split(variant.name, rules_.names.separator);
    Spelling result{{calls_.from_vcf ? variant.name : identity(variant.name, fields), variant.name},
                    rules_.classes.size(),
                    index};
    const auto consider = [&](const GeneEffect& effect) {
      const std::string_view gene = effect.gene.empty() ? listed_gene(fields)
                                    : genes_.empty()    ? std::string_view(effect.gene)
                                                        : listed_gene({effect.gene});
      Words words = fields;
      words.insert(words.end(), effect.terms.begin(), effect.terms.end());
      for (size_t rank = 0; !gene.empty() && rank < result.rank; ++rank) {
        const VariantClass& rule = rules_.classes[rank];
        if (has_any(words, rule.any) && (rule.and_any.empty() || has_any(words, rule.and_any))) {
          result.rank = rank;
          result.variant.pool = fmt::format("{}_{}", gene, rule.name);
        }
      }
    };
    if (variant.effects.empty()) consider({});
    std::ranges::for_each(variant.effects, consider);
    return result;
  }

 private:
  // A name of another style would be taken for a new variant, and pooled, so it is refused.
  std::string identity(const std::string& name, const Words& fields) const {
    const NameRules& names = rules_.names;
    if (!names.types.empty() && !has_any({fields.front()}, names.types)) {
      reject(
          "{}: {} is not a variant's name by the config's rules: its first field is none of {} (names.types)",
          calls_.file, quote(name), join(names.types, ", "));
    }
    if (fields.size() < names.identity) {
      reject("{}: {} is not a variant's name by the config's rules: it has under {} fields (names.identity)",
             calls_.file, quote(name), names.identity);
    }
    std::vector<std::string> kept(fields.begin(),
                                  names.identity == 0 ? fields.end() : fields.begin() + names.identity);
    if (names.letters_only != 0 && names.letters_only <= kept.size()) {
      std::erase_if(kept[names.letters_only - 1], [](unsigned char c) { return std::isalpha(c) == 0; });
    }
    return join(kept, {&names.separator, 1});
  }

  // A region between genes, such as `fabG1-inhA`, goes by the first of them.
  std::string_view listed_gene(const Words& words) const {
    for (const std::string_view word : words) {
      for (const std::string_view gene : {word, word.substr(0, word.find('-'))}) {
        for (const std::string& spelling : {std::string(gene), to_lower(gene)}) {
          if (const auto listed = genes_.find(spelling); listed != genes_.end()) return listed->second;
        }
      }
    }
    return {};
  }

  const PoolingRules& rules_;
  const VariantCalls& calls_;
  std::unordered_map<std::string, std::string_view> genes_;  // as listed, and in lower case
};

void renumber(std::vector<uint32_t>& variants, std::span<const uint32_t> numbers) {
  for (uint32_t& variant : variants) variant = numbers[variant];
  std::erase(variants, kIgnored);
  std::ranges::sort(variants);
  variants.erase(std::unique(variants.begin(), variants.end()), variants.end());
}

}  // namespace

PooledCalls pool_calls(VariantCalls calls, const PoolingRules& rules, Tally& counts) {
  const Pooler pooler(rules, calls);
  std::vector<Spelling> spellings;
  for (uint32_t i = 0; i < calls.variants.size(); ++i) {
    if (!pooler.ignores(calls.variants[i])) spellings.push_back(pooler.read(i));
  }
  counts.add_if_any("names ignored for their endings", calls.variants.size() - spellings.size());
  std::ranges::sort(spellings, {},
                    [](const Spelling& s) { return std::tie(s.variant.identity, s.rank, s.variant.name); });

  PooledCalls pooled{calls.file, {}, std::move(calls.samples), calls.from_vcf, std::move(calls.contigs)};
  std::vector<uint32_t> numbers(calls.variants.size(), kIgnored);
  for (Spelling& spelling : spellings) {
    if (pooled.variants.empty() || pooled.variants.back().identity != spelling.variant.identity) {
      pooled.variants.push_back(std::move(spelling.variant));
    }
    numbers[spelling.index] = pooled.variants.size() - 1;
  }
  for (SampleCalls& sample : pooled.samples) {
    renumber(sample.carried, numbers);
    renumber(sample.uncalled, numbers);
    std::erase_if(sample.uncalled,
                  [&](uint32_t variant) { return std::ranges::binary_search(sample.carried, variant); });
  }
  return pooled;
}

uint64_t fingerprint(const PooledCalls& calls, const SampleCalls& sample) {
  uint64_t hash = stable_hash(sample.name);
  for (const uint32_t variant : sample.carried) hash = stable_hash(calls.variants[variant].identity, hash);
  return hash;
}

}  // namespace metarnn::phenotype
