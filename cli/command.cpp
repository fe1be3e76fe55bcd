#include "cli/command.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <map>
#include <utility>

#include "core/error.h"
#include "core/io/output_file.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/version.h"

namespace metarnn::cli {
namespace {

constexpr int kBadInput = 2;
constexpr int kFailure = 1;

std::string shell_word(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=.,/:@").find(c) != std::string::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c == '\n' || c == '\r' ? ' ' : c);
  return quoted + "'";
}

// An option whose text `parse` turns into an optional.
template <typename T, typename Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& names, T& value, const std::string& help,
                        Parse parse, std::string_view expected) {
  return app.add_option_function<std::string>(
      names,
      [&value, names, parse, expected](const std::string& text) {
        const auto parsed = parse(text);
        if (!parsed) reject("{} is {}, but must be {}", names, quote(text), expected);
        const auto& chosen = *parsed;
        value = chosen;
      },
      help);
}

template <typename T>
std::optional<T> parse_value(std::string_view text) {
  if constexpr (std::is_floating_point_v<T>) {
    return parse_number(text);
  } else {
    const auto value = parse_integer(text);
    return value && std::in_range<T>(*value) ? std::optional(static_cast<T>(*value)) : std::nullopt;
  }
}

template <typename T, typename Holder>
CLI::Option* add_number(CLI::App& app, const std::string& names, Holder& value, const std::string& help) {
  constexpr bool kWhole = std::is_integral_v<T>;
  const char* expected = !kWhole               ? "a number"
                         : std::is_signed_v<T> ? "a whole number"
                                               : "a whole number from 0 up";
  return add_parsed(app, names, value, help, parse_value<T>, expected)->type_name(kWhole ? "N" : "X");
}

// Lists take one value each time they are named, so that they never swallow a positional argument.
CLI::Option* repeatable(CLI::Option* option) {
  return option->allow_extra_args(option->get_positional());
}

Outline outline_of(const CLI::App& app) {
  Outline outline{app.get_name()};
  for (const CLI::Option* option : app.get_options()) {
    Outline::Flag& flag = outline.flags.emplace_back(Outline::Flag{{}, option->get_type_name()});
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
  }
  for (const CLI::App* child : app.get_subcommands({})) outline.subcommands.push_back(outline_of(*child));
  return outline;
}

struct Output {
  std::string flag;
  const Path* path;
};

void check_distinct(const std::vector<Output>& outputs) {
  std::map<Path, std::string> flags;
  for (const auto& [flag, path] : outputs) {
    if (path->empty()) continue;
    std::error_code ignored;
    const Path file = weakly_canonical(absolute(*path), ignored);
    if (file.empty() || file == "/dev/null") continue;
    if (const auto [earlier, is_new] = flags.emplace(file, flag); !is_new) {
      reject("{}: is named for two outputs, by {} and by {}. Choose another name for one", path->string(),
             earlier->second, flag);
    }
  }
}

}  // namespace

struct Command::State {
  CLI::App* app = nullptr;
  std::string command_line;
  std::vector<std::shared_ptr<void>> kept;
  std::vector<Path> inputs;
  std::vector<Output> outputs;
  int threads = 0;
  bool quiet = false;
};

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::excludes(const Option& other) {
  option_->excludes(other.option_);
  return *this;
}

Option& Option::needs(const Option& other) {
  option_->needs(other.option_);
  return *this;
}

Option& Option::range(double low, double high) {
  option_->check([low, high](const std::string& text) {
    const auto value = parse_number(text);
    return value && *value >= low && *value <= high
               ? ""
               : fmt::format("{} is not from {} to {}", quote(text), low, high);
  });
  return *this;
}

Option& Option::choices(const std::vector<std::string>& allowed) {
  option_->transform(CLI::IsMember(allowed, CLI::ignore_case).description(""))->type_name(join(allowed, "|"));
  return *this;
}

Option& Option::comma_separated() {
  option_->delimiter(',');
  return *this;
}

Option& Option::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Command Command::add(const std::string& name, const std::string& summary, const std::string& example) {
  auto child =
      std::make_shared<State>(State{state_->app->add_subcommand(name, summary), state_->command_line});
  child->app->footer(example.empty() ? "" : "Example:\n  " + example);
  child->app->require_subcommand(example.empty() ? 1 : 0);
  keep(child);
  return Command(child);
}

void Command::keep(std::shared_ptr<void> options) {
  state_->kept.push_back(std::move(options));
}

template <typename T>
Option Command::option(const std::string& names, T& value, const std::string& help) {
  CLI::App& app = *state_->app;
  if constexpr (std::is_same_v<T, std::string>) {
    return Option(app.add_option(names, value, help)->default_str(value));
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return Option(repeatable(app.add_option(names, value, help))->default_str(join(value, ",")));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return Option(add_number<T>(app, names, value, help)->default_str(fmt::format("{}", value)));
  } else {
    return Option(add_number<typename T::value_type>(app, names, value, help));
  }
}

template Option Command::option(const std::string&, std::string&, const std::string&);
template Option Command::option(const std::string&, std::vector<std::string>&, const std::string&);
template Option Command::option(const std::string&, int&, const std::string&);
template Option Command::option(const std::string&, uint64_t&, const std::string&);
template Option Command::option(const std::string&, double&, const std::string&);
template Option Command::option(const std::string&, std::optional<int>&, const std::string&);
template Option Command::option(const std::string&, std::optional<uint64_t>&, const std::string&);
template Option Command::option(const std::string&, std::optional<double>&, const std::string&);

Option Command::option(const std::string& names, std::optional<Assembly>& value, const std::string& help) {
  return Option(
      add_parsed(*state_->app, names, value, help, parse_assembly, "GRCh38 (or hg38) or GRCh37 (or hg19)")
          ->type_name("GRCh38|GRCh37"));
}

Option Command::option(const std::string& names, std::optional<Region>& value, const std::string& help) {
  return Option(
      add_parsed(*state_->app, names, value, help, parse_region, "a region such as 17 or 17:7661779-7687550")
          ->type_name("REGION"));
}

Option Command::option(const std::string& names, VariantKind& value, const std::string& help) {
  return Option(add_parsed(*state_->app, names, value, help, parse_variant_kind, "snv or indel")
                    ->type_name("snv|indel")
                    ->default_str(std::string(name(value))));
}

Option Command::flag(const std::string& names, bool& value, const std::string& help) {
  return Option(state_->app->add_flag(names, value, help));
}

Option Command::input(const std::string& names, Path& path, const std::string& help) {
  const auto take = [&path, &inputs = state_->inputs](const std::string& text) {
    path = inputs.emplace_back(text);
  };
  return Option(state_->app->add_option_function<std::string>(names, take, help)->type_name("FILE"));
}

Option Command::input(const std::string& names, std::vector<Path>& paths, const std::string& help) {
  const auto take = [&paths, &inputs = state_->inputs](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) paths.push_back(inputs.emplace_back(text));
  };
  return Option(repeatable(state_->app->add_option_function<std::vector<std::string>>(names, take, help))
                    ->type_name("FILE"));
}

Option Command::output(const std::string& names, Path& path, const std::string& help) {
  state_->outputs.push_back({std::string(split(names, ',').back()), &path});
  const auto take = [&path](const std::string& text) { path = text; };
  return Option(
      state_->app->add_option_function<std::string>(names, take, help)->type_name("FILE")->default_str(path));
}

Option Command::transcripts(TranscriptRule& rule) {
  return Option(add_parsed(*state_->app, "--transcripts", rule,
                           "Use the highest-scoring transcript, the highest-ranked, or each",
                           parse_transcript_rule, "max, canonical or all")
                    ->type_name("max|canonical|all")
                    ->default_str(std::string(name(rule))));
}

Option Command::device(std::string& device) {
  device = "auto";
  return option("--device", device, "Where to compute; auto takes a GPU if one is usable")
      .value_name("auto|cpu|cuda[:N]");
}

Outline Command::outline() const {
  return outline_of(*state_->app);
}

void Command::action(std::function<void(const Run&)> act) {
  State& state = *state_;
  Option(add_number<int>(*state.app, "--threads", state.threads,
                         "Threads to use (default: the CPUs this process may use)"))
      .range(1, 1024);
  flag("-q,--quiet", state.quiet, "Print no progress and no summary");
  state.app->callback([&state, act = std::move(act)] {
    const int threads = state.threads > 0 ? state.threads : tbb::info::default_concurrency();
    const Run run(state.command_line, threads, state.quiet, state.inputs);
    for (const Output& output : state.outputs) run.check_output(*output.path);
    check_distinct(state.outputs);
    Progress::show_bars(!state.quiet && isatty(STDERR_FILENO) != 0);
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute([&] { act(run); });
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      fail("standard output: cannot write: {}", system_reason());
  });
}

int run_program(int argc, char** argv, const std::function<void(Command&)>& declare) {
  OutputFile::clean_up_on_signals();
  CLI::App app("Scores missense variants and in-frame indels for pathogenicity.", "metarnn");
  try {
    app.set_version_flag("--version", fmt::format("metarnn {}", program_version()));
    app.require_subcommand(1);
    std::string command_line = "metarnn";
    for (int i = 1; i < argc; ++i) command_line += ' ' + shell_word(argv[i]);
    Command program(std::make_shared<Command::State>(Command::State{&app, command_line}));
    declare(program);
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty()) {
      std::vector<std::string> commands;
      for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
      fmt::print(stderr, "metarnn: there is no command {}.{} See metarnn --help\n", quote(argv[1]),
                 suggestion(argv[1], commands));
      return kBadInput;
    }
    if (argc > 1) return app.exit(error) == 0 ? 0 : kBadInput;
    fmt::print(stderr, "{}", app.help());
    return kBadInput;
  } catch (const InputError& error) {
    fmt::print(stderr, "metarnn: {}\n", error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "metarnn: out of memory\n");
    return kFailure;
  } catch (const std::exception& error) {
    fmt::print(stderr, "metarnn: {}\n", error.what());
    return kFailure;
  }
}

}  // namespace metarnn::cli
