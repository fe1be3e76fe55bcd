#include "core/dataset/example_source.h"
#include "core/dataset/indel_classifier.h"

namespace metarnn {
namespace {

class IndelExamples : public ExampleSource {
 public:
  IndelExamples(const Store& store, TranscriptRule rule)
      : classifier_(store), assembly_(store.assembly()), rule_(rule) {}

  void add(std::span<const Label> labels, Dataset& dataset, Tally& counts) override {
    for (const Label& label : labels) {
      const ClassifiedIndel indel = classifier_.classify(label.variant, assembly_);
      if (classifier_.add_examples(indel, rule_, label.pathogenic, dataset).empty()) {
        counts.add("skipped: no missense allele in its window");
      }
    }
  }

 private:
  IndelClassifier classifier_;
  Assembly assembly_;
  TranscriptRule rule_;
};

}  // namespace

std::unique_ptr<ExampleSource> indel_examples(const Store& store, TranscriptRule rule) {
  return std::make_unique<IndelExamples>(store, rule);
}

}  // namespace metarnn
