#include "infer/annotation/indel_scorer.h"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <numeric>

#include "core/dataset/indel_classifier.h"
#include "core/error.h"
#include "core/io/model_for_store.h"
#include "core/model/model_origin.h"

namespace metarnn {
namespace {

// Enough for windows of one length to fill the kernel's tiles, in a few megabytes.
constexpr size_t kVariantsAtOnce = 512;

// `from_table` stands where the store has no rows, as when it holds fewer genes than the table.
Finding why_unscored(const ClassifiedIndel& indel, Finding from_table) {
  switch (indel.effect) {
    case IndelEffect::outside:
      if (indel.near_rows) return Finding::not_coding;
      return from_table == Finding::no_indel_model ? Finding::no_data : from_table;
    case IndelEffect::synonymous:
      return Finding::synonymous;
    case IndelEffect::too_long:
      return Finding::too_long;
    case IndelEffect::splice:
      return Finding::splice;
    case IndelEffect::stop_lost:
    case IndelEffect::stop_gained:
      return Finding::stop;
    case IndelEffect::frameshift:
      return Finding::frameshift;
    case IndelEffect::ref_mismatch:
      return Finding::ref_mismatch;
    case IndelEffect::no_data:
    case IndelEffect::start_lost:  // what follows depends on the bases upstream, which no store has
    case IndelEffect::in_frame:    // with no live row in its window
      break;
  }
  return Finding::no_data;
}

class IndelScorer final : public IndelJudge {
 public:
  IndelScorer(const Store& store, const Model& model, const Device& device)
      : store_(store),
        origin_(model_origin(model)),
        blank_{.kind = VariantKind::indel,
               .preprocessing = model.preprocessing,
               .columns = store.columns().features},
        scorer_(device.window_scorer(model.members)),
        classifiers_([&store] { return IndelClassifier(store); }) {
    // Both of these refuse a store that does not fit, before any record is read.
    classifiers_.local();
    prepare_windows(blank_, blank_.preprocessing);
  }

  const ScoreOrigin& origin() const override { return origin_; }

  void judge(std::span<const Variant> variants, Assembly assembly,
             std::span<Verdict> verdicts) const override {
    if (assembly != store_.assembly() && store_.lift().empty()) {
      reject("{}: has positions on {} only, and the variants are on {}. Use a store whose source has both",
             store_.name(), name(store_.assembly()), name(assembly));
    }
    // In genome order each block is read once, even from an unsorted VCF.
    std::vector<size_t> order(variants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t i) { return variants[i].locus; });
    for (size_t first = 0; first < order.size(); first += kVariantsAtOnce) {
      const size_t count = std::min(kVariantsAtOnce, order.size() - first);
      judge_together(std::span(order).subspan(first, count), variants, assembly, verdicts);
    }
  }

 private:
  void judge_together(std::span<const size_t> chosen, std::span<const Variant> variants, Assembly assembly,
                      std::span<Verdict> verdicts) const {
    IndelClassifier& classifier = classifiers_.local();
    Dataset examples = blank_;
    std::vector<std::vector<TranscriptWindow>> windows;
    for (const size_t i : chosen) {
      const ClassifiedIndel indel = classifier.classify(variants[i], assembly);
      windows.push_back(classifier.add_examples(indel, TranscriptRule::max, false, examples));
      const Finding finding =
          windows.back().empty() ? why_unscored(indel, verdicts[i].finding) : Finding::scored;
      verdicts[i] = {finding, {}, &origin_, std::move(verdicts[i].truncated)};
      if (finding == Finding::scored) verdicts[i].truncated.clear();
    }
    if (examples.size() == 0) return;
    std::vector<float> scores(examples.size());
    scorer_->score(prepare_windows(examples, examples.preprocessing), scores);
    for (size_t i = 0; i < chosen.size(); ++i) {
      for (const TranscriptWindow& on : windows[i]) {
        verdicts[chosen[i]].scores.push_back({on.transcript, round_score(scores[on.window])});
      }
    }
  }

  const Store& store_;
  ScoreOrigin origin_;
  Dataset blank_;
  std::unique_ptr<WindowScorer> scorer_;
  mutable tbb::enumerable_thread_specific<IndelClassifier> classifiers_;
};

}  // namespace

std::unique_ptr<IndelJudge> indel_scorer(const Store& store, const Path& model, const Device& device) {
  const Model loaded = read_model_for(store, model);
  if (loaded.shape().kind != VariantKind::indel) {
    reject("{}: is a missense model. Give --indel-model one that was trained with configs/indel.yaml",
           model.string());
  }
  return std::make_unique<IndelScorer>(store, loaded, device);
}

}  // namespace metarnn
