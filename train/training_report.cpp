#include "train/training_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "train/recipe_space.h"

namespace metarnn {
namespace {

constexpr size_t kTrialsShown = 15;
const char* const kRefitNote =
    "The model was then trained again with the validation set added. These figures are from before that.";
const char* const kLossLabel = "Validation log loss";

Plot learning_plot(const TrainedModel& trained) {
  Plot plot{
      "Learning curves",
      "Training loss is the mean over an epoch's batches, with dropout. Validation loss is that of the "
      "averaged weights. Both are at the training set's class balance, before the shift to an even prior.",
      {.label = "Epoch", .whole_numbers = true},
      {"Log loss"}};
  plot.wide = true;
  Series kept{"Epoch kept", {}, Mark::points, 2};
  for (const Fit& fit : trained.fits) {
    const bool first = plot.series.empty();
    Series training{first ? "Training" : "", {}, Mark::line, 0};
    Series validation{first ? "Validation" : "", {}, Mark::line, 1};
    for (const Epoch& epoch : fit.epochs) {
      const auto number = static_cast<double>(training.points.size() + 1);
      training.points.push_back({number, epoch.training_loss});
      validation.points.push_back({number, epoch.validation_loss});
    }
    kept.points.push_back(validation.points[fit.best]);
    plot.series.insert(plot.series.end(), {training, validation});
  }
  plot.series.push_back(kept);
  return plot;
}

// Finished and stopped trials, as points at x_of(trial). Poor ones would flatten the rest, so the axis ends
// at three times the median's distance from the best, and they lie on its edge.
template <typename X>
Plot trials_plot(std::string title, Axis x, std::span<const Trial> ranked, X x_of) {
  const double least = ranked.front().loss();
  const double ceiling = least + std::max(3 * (ranked[ranked.size() / 2].loss() - least), 1e-3);
  Plot plot{std::move(title),
            "",
            std::move(x),
            {kLossLabel},
            {{"Finished", {}, Mark::points, 0}, {"Stopped early", {}, Mark::points, 1}}};
  for (const Trial& trial : ranked) {
    plot.series[trial.end == TrialEnd::stopped ? 1 : 0].points.push_back(
        {x_of(trial), std::min(trial.loss(), ceiling)});
  }
  if (ranked.back().loss() > ceiling)
    plot.caption = fmt::format("Losses above {:.4f} are drawn there.", ceiling);
  return plot;
}

void add_search(Report& report, const Recipe& recipe, const RecipeSearch& search) {
  std::vector<Trial> ranked = search.trials;
  const size_t diverged = std::erase_if(ranked, [](const Trial& t) { return t.end == TrialEnd::diverged; });
  std::ranges::sort(ranked, {}, [](const Trial& trial) { return std::pair(trial.loss(), trial.number); });
  report.section("Search");
  report.paragraph(fmt::format(
      "Of {} trials, {} were stopped early and {} diverged. Trial {} won.", search.trials.size(),
      std::ranges::count(ranked, TrialEnd::stopped, &Trial::end), diverged, ranked.front().number));

  Plot progress = trials_plot("Search curve", {.label = "Trial", .whole_numbers = true}, ranked,
                              [](const Trial& trial) { return static_cast<double>(trial.number); });
  Series best{"Best so far", {}, Mark::line, 2};
  for (size_t count = 1; count <= search.trials.size(); ++count) {
    if (const Trial* leader = best_trial(std::span(search.trials).first(count))) {
      best.points.push_back({static_cast<double>(count), leader->loss()});
    }
  }
  progress.series.insert(progress.series.begin(), best);
  report.add(progress);
  report.add(trials_plot("Loss against scoring cost",
                         {.label = "Multiply-adds a window", .logarithmic = true}, ranked,
                         [](const Trial& trial) { return trial.cost; }));

  ReportTable table{
      "The best trials",
      "The trial log beside this report has them all.",
      {"Trial", "Shape", "End", "Loss", "Dropout", "Learning rate", "L2", "Epochs", "Scoring cost"}};
  table.text_columns = 3;
  for (const Trial& trial : std::span(ranked).first(std::min(ranked.size(), kTrialsShown))) {
    const Recipe tried = with_candidate(recipe, trial.candidate);
    table.rows.push_back({std::to_string(trial.number), tried.shape.text(), std::string(name(trial.end)),
                          decimal_text(trial.loss(), 5), decimal_text(tried.dropout),
                          fmt::format("{:.2e}", tried.schedule.learning_rate),
                          fmt::format("{:g}", tried.schedule.l2), std::to_string(trial.losses.size()),
                          with_commas(static_cast<uint64_t>(trial.cost))});
  }
  report.add(table);
}

std::string model_text(const Model& model) {
  return fmt::format("{}{} on {} features",
                     model.members.size() > 1 ? fmt::format("{} x ", model.members.size()) : "",
                     model.shape().text(), model.shape().inputs);
}

}  // namespace

std::vector<std::string> training_warnings(const TrainingRun& run) {
  std::vector<std::string> warnings;
  const Estimate& auc = run.evaluation.overall.model.auc;
  if (std::isnan(auc.low))
    warnings.emplace_back(
        "The validation set has too few variants of a class, or too few errors, to show how good this model "
        "is.");
  if ((std::isnan(auc.low) ? auc.value : auc.low) <= 0.5) {
    warnings.emplace_back("On the validation set this model is no better than chance. Check the labels.");
  }
  const size_t epochs = run.recipe.schedule.epochs;
  if (std::ranges::any_of(run.trained.fits, [&](const Fit& fit) { return fit.best + 1 == epochs; })) {
    warnings.emplace_back(
        "The validation loss was still falling in the last epoch. Raise training.epochs or "
        "training.learning_rate.");
  }
  return warnings;
}

std::vector<std::string> training_summary(const TrainingRun& run) {
  std::vector<std::string> lines{"Model: " + model_text(run.trained.model)};
  for (const Fit& fit : run.trained.fits) {
    lines.push_back(fmt::format("Kept epoch {} of {}, with validation log loss {:.5f}", fit.best + 1,
                                fit.epochs.size(), fit.epochs[fit.best].validation_loss));
  }
  const Stratum& overall = run.evaluation.overall;
  const Estimate& auc = overall.model.auc;
  lines.push_back(fmt::format("Validation AUC {:.4f}", auc.value));
  if (!std::isnan(auc.low)) lines.back() += fmt::format(" (95%: {:.4f} to {:.4f})", auc.low, auc.high);
  for (const Comparison& comparison : overall.comparisons) {
    if (std::isnan(comparison.performance.auc.value)) continue;
    lines.push_back(fmt::format("  {}: {:.4f}, against {:.4f} on the same {} variants", comparison.column,
                                comparison.performance.auc.value, comparison.model.auc.value,
                                with_commas(comparison.counts.total())));
  }
  if (run.recipe.refit) lines.emplace_back(kRefitNote);
  for (const std::string& warning : training_warnings(run)) lines.push_back("Warning: " + warning);
  return lines;
}

std::string training_html(const TrainingRun& run, const std::string& model_name) {
  Report report("Training of " + model_name, model_text(run.trained.model));
  report.paragraph(fmt::format(
      "These figures are from the validation side of a split by {}. That side chose the epoch{}, so they are "
      "somewhat optimistic: run `metarnn evaluate` on a holdout or on later labels for an unbiased estimate.",
      name(run.recipe.split), run.search ? " and the winner of the search" : ""));
  if (run.recipe.refit) report.paragraph(kRefitNote);
  for (const std::string& warning : training_warnings(run)) report.warning(warning);
  add_evaluation(report, run.evaluation);
  report.section("Learning");
  report.add(learning_plot(run.trained));
  if (run.search) add_search(report, run.recipe, *run.search);
  report.section("Config");
  report.paragraph("With the same dataset, this config gives the same model.");
  report.preformatted(run.trained.model.config);
  return report.html();
}

std::string epochs_text(const TrainedModel& trained) {
  std::string text = "member\tepoch\ttraining_loss\tvalidation_loss\tseconds\n";
  for (size_t member = 0; member < trained.fits.size(); ++member) {
    size_t number = 0;
    for (const Epoch& epoch : trained.fits[member].epochs) {
      text += fmt::format("{}\t{}\t{:.7g}\t{:.7g}\t{:.4f}\n", member + 1, ++number, epoch.training_loss,
                          epoch.validation_loss, epoch.seconds);
    }
  }
  return text;
}

}  // namespace metarnn
