#include "api/metarnn/metarnn.h"

#include <optional>

#include "core/dataset/builder.h"
#include "core/dataset/score_windows.h"
#include "core/error.h"
#include "core/io/model_file.h"
#include "core/io/model_for_store.h"
#include "core/text.h"
#include "infer/annotation/table_lookup.h"
#include "infer/cpu_device.h"
#include "infer/predict.h"

namespace metarnn::api {
namespace {

template <typename Act>
auto with_api_errors(Act act) try {
  return act();
} catch (const std::runtime_error& error) {
  throw Error(error.what());
}

metarnn::Assembly own_assembly(Assembly assembly) {
  return assembly == Assembly::grch38 ? metarnn::Assembly::grch38 : metarnn::Assembly::grch37;
}

// Nothing for a symbolic allele, or one outside the chromosomes.
std::optional<metarnn::Variant> own_variant(const Variant& variant) {
  if (variant.position < 1 || variant.position > kLastPosition.one_based())
    reject("{} is not a position", variant.position);
  const auto contig = parse_contig(variant.chromosome);
  if (!contig) return {};
  return make_variant({*contig, Position(static_cast<int32_t>(variant.position))}, variant.ref, variant.alt);
}

double printed(const ScoreOrigin& origin, Code code) {
  std::string text;
  origin.append_score(code, text);
  return parse_number(text).value();
}

}  // namespace

struct Table::State {
  explicit State(const std::string& path) : table(path) { table.origin().require_rule(TranscriptRule::all); }

  ScoreTable table;
};

Table::Table(const std::string& path)
    : state_(with_api_errors([&] { return std::make_shared<const State>(path); })) {}

std::vector<Answer> Table::look_up(const std::vector<Variant>& variants, Assembly assembly) const {
  return with_api_errors([&] {
    require_positions(state_->table, own_assembly(assembly));
    TableLookup lookup(state_->table, own_assembly(assembly));
    std::vector<Answer> answers;
    for (const Variant& asked : variants) {
      const auto variant = own_variant(asked);
      const Verdict verdict =
          variant ? lookup.judge(*variant)
                  : Verdict{parse_contig(asked.chromosome) ? Finding::symbolic : Finding::other_contig};
      Answer& answer = answers.emplace_back();
      if (verdict.finding != Finding::scored) answer.note = name(verdict.finding);
      for (const Verdict::Score& score : verdict.scores) {
        answer.scores.push_back(
            {score.transcript->gene, score.transcript->id, printed(*verdict.origin, score.code)});
      }
    }
    return answers;
  });
}

struct Model::State {
  explicit State(const std::string& path)
      : name(path),
        source(read_provenance(Hdf5Reader(path)).source),
        model(read_model(path)),
        scorer(cpu_device()->window_scorer(model.members)) {}

  std::string name;
  std::string source;
  metarnn::Model model;
  std::unique_ptr<WindowScorer> scorer;
};

Model::Model(const std::string& path)
    : state_(with_api_errors([&] { return std::make_shared<const State>(path); })) {}

const std::vector<std::string>& Model::features() const {
  return state_->model.preprocessing.features;
}

size_t Model::window_rows() const {
  return metarnn::window_rows(state_->model.shape().kind);
}

std::vector<std::vector<Score>> Model::score(const std::string& store, const std::vector<Variant>& variants,
                                             Assembly assembly) const {
  return with_api_errors([&] {
    const Store annotations(store);
    const metarnn::Model& model = state_->model;
    require_suited(annotations, model, state_->name, state_->source);
    std::vector<std::vector<Score>> result(variants.size());
    for (size_t i = 0; i < variants.size(); ++i) {
      const auto variant = own_variant(variants[i]);
      if (!variant) continue;
      // One at a time, since a dataset respells and reorders its variants.
      const Dataset dataset = build_dataset(annotations, model.preprocessing,
                                            VariantList{"the variants", own_assembly(assembly), {{*variant}}},
                                            {model.shape().kind, TranscriptRule::all})
                                  .dataset;
      const std::vector<float> scores = metarnn::score_windows(*state_->scorer, dataset.windows);
      for (size_t w = 0; w < scores.size(); ++w) {
        result[i].push_back({dataset.genes[w], dataset.transcripts[w], printed({}, round_score(scores[w]))});
      }
    }
    return result;
  });
}

std::vector<float> Model::score_windows(std::vector<float> values, std::vector<uint8_t> mask) const {
  return with_api_errors([&] {
    const Windows windows{window_rows(), features().size(), std::move(values), std::move(mask)};
    if (windows.mask.size() % windows.rows != 0 ||
        windows.x.size() != windows.mask.size() * windows.features) {
      reject("{} values and a mask of {} are not windows of {} rows and {} features", windows.x.size(),
             windows.mask.size(), windows.rows, windows.features);
    }
    require_fit(windows, state_->model.shape(), "score_windows");
    return metarnn::score_windows(*state_->scorer, windows);
  });
}

}  // namespace metarnn::api
