#include "train/search/trial_log.h"

#include <fmt/format.h>

#include "core/io/table_reader.h"
#include "core/io/text_writer.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr char kBetweenLosses = '|';

// The columns `loss` and `epochs` are for people; both follow from `losses`.
Trial read_trial(const TableReader& table, const SearchSpace& space) {
  const TableLayout& layout = table.layout();
  const auto number = [&](std::string_view name, double low, double high) {
    const size_t column = layout.require({name});
    const auto value = table.number(column);
    if (!value || *value < low || *value > high) {
      table.reject_cell(column, fmt::format("a number from {} to {}", low, high));
    }
    return *value;
  };

  Trial trial{.number = static_cast<size_t>(number("trial", 1, 1e9)),
              .cost = number("scoring_cost", 0, 1e18),
              .seconds = number("seconds", 0, 1e9)};
  for (const Hyperparameter& h : space) {
    trial.candidate.push_back(matters(h, trial.candidate) ? number(h.name, h.low, h.high) : h.low);
  }
  const size_t end = layout.require({"end"});
  for (const TrialEnd other : {TrialEnd::stopped, TrialEnd::diverged}) {
    if (equals_ignoring_case(table.cell(end), name(other))) trial.end = other;
  }
  if (!equals_ignoring_case(table.cell(end), name(trial.end))) {
    table.reject_cell(end, "finished, stopped or diverged");
  }
  const size_t losses = layout.require({"losses"});
  if (trial.end == TrialEnd::diverged && is_missing(table.cell(losses))) return trial;
  for (const std::string_view text : split(table.cell(losses), kBetweenLosses)) {
    const auto loss = layout.number(text);
    if (!loss) table.reject_cell(losses, "a list of numbers");
    trial.losses.push_back(*loss);
  }
  if (trial.losses.empty()) table.reject_cell(losses, "a list of numbers");
  return trial;
}

std::string trial_line(const Trial& trial, const SearchSpace& space) {
  std::string line = fmt::format("{}\t{}\t{}\t{}\t{:.3f}\t{}", trial.number, name(trial.end),
                                 trial.end == TrialEnd::diverged ? "." : fmt::to_string(trial.loss()),
                                 trial.losses.size(), trial.seconds, trial.cost);
  for (size_t i = 0; i < space.size(); ++i) {
    line += matters(space[i], trial.candidate) ? fmt::format("\t{}", trial.candidate[i]) : "\t.";
  }
  if (trial.losses.empty()) return line + "\t.\n";
  return line + fmt::format("\t{}\n", fmt::join(trial.losses, {&kBetweenLosses, 1}));
}

}  // namespace

TrialLog::TrialLog(Path path, SearchSpace space) : path_(std::move(path)), space_(std::move(space)) {
  if (!exists(path_)) return;
  for (TableReader table(path_, {.header_hints = {"trial"}}); table.next();) {
    const Trial trial = read_trial(table, space_);
    trials_[trial.number] = trial;
  }
}

std::optional<Trial> TrialLog::find(size_t number) const {
  const std::scoped_lock lock(mutex_);
  const auto found = trials_.find(number);
  return found != trials_.end() ? std::optional(found->second) : std::nullopt;
}

void TrialLog::add(const Trial& trial) {
  const std::scoped_lock lock(mutex_);
  trials_[trial.number] = trial;
  std::string text = "trial\tend\tloss\tepochs\tseconds\tscoring_cost";
  for (const Hyperparameter& h : space_) text += '\t' + h.name;
  text += "\tlosses\n";
  for (const auto& [number, logged] : trials_) text += trial_line(logged, space_);
  write_text_file(path_, text);
}

}  // namespace metarnn
