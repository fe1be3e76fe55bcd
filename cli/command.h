// Declaring a command. Each file of cli/commands declares one, and its action parses, calls and prints.
// CLI11 is behind this, in one file, because it takes ten seconds to compile.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/genome/locus.h"
#include "core/genome/transcript.h"
#include "core/genome/variant.h"
#include "core/io/file_descriptor.h"
#include "core/tally.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace metarnn::cli {

// What every action gets.
class Run {
 public:
  Run(std::string command_line, size_t threads, bool quiet, std::vector<Path> inputs);

  // For provenance.
  const std::string& command_line() const { return command_line_; }
  // oneTBB is already limited to this.
  size_t threads() const { return threads_; }
  // Refuses to overwrite an input. Options declared with `output` are checked already; this is for the files
  // that a command derives from them, such as those in an output folder.
  Path check_output(Path path) const;

  // A line on standard error, unless --quiet.
  void say(std::string_view line) const;
  // The closing summary: the counts, then `outcome` with the time taken and the peak memory.
  void summarize(const Tally& counts, std::string_view outcome) const;

 private:
  std::string command_line_;
  size_t threads_;
  bool quiet_;
  std::vector<Path> inputs_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& required();
  Option& excludes(const Option& other);
  Option& needs(const Option& other);
  Option& range(double low, double high);
  Option& choices(const std::vector<std::string>& allowed);
  // For a list: `a,b,c` is three values.
  Option& comma_separated();
  // What the help calls the value, such as REGION.
  Option& value_name(const std::string& name);

 private:
  CLI::Option* option_;
};

// A command's flags and subcommands, for shell completion.
struct Outline {
  struct Flag {
    std::vector<std::string> names;
    std::string value_name;
  };

  std::string name;
  std::vector<Flag> flags;
  std::vector<Outline> subcommands;
};

// `names` is as "-o,--output", or a bare word for a positional argument. A list option may be repeated.
class Command {
 public:
  // `example` is a whole command line, shown under the help. A command that only groups others has none.
  Command add(const std::string& name, const std::string& summary, const std::string& example = "");

  // Storage for the command's options, which lives as long as the program.
  template <typename Options>
  Options& storage() {
    auto options = std::make_shared<Options>();
    keep(options);
    return *options;
  }

  // T is std::string, int, uint64_t (which size_t is) or double; std::optional of the last three; or
  // std::vector<std::string>. The help shows the value it holds now as the default.
  template <typename T>
  Option option(const std::string& names, T& value, const std::string& help);
  Option option(const std::string& names, std::optional<Assembly>& value, const std::string& help);
  Option option(const std::string& names, std::optional<Region>& value, const std::string& help);
  Option option(const std::string& names, VariantKind& value, const std::string& help);
  Option flag(const std::string& names, bool& value, const std::string& help);
  Option input(const std::string& names, Path& path, const std::string& help);
  Option input(const std::string& names, std::vector<Path>& paths, const std::string& help);
  Option output(const std::string& names, Path& path, const std::string& help);
  // The shared --transcripts and --device.
  Option transcripts(TranscriptRule& rule);
  Option device(std::string& device);

  Outline outline() const;

  // Adds --threads and --quiet, and sets what the command does.
  void action(std::function<void(const Run&)> act);

 private:
  friend int run_program(int argc, char** argv, const std::function<void(Command&)>& declare);
  struct State;
  explicit Command(std::shared_ptr<State> state) : state_(std::move(state)) {}
  void keep(std::shared_ptr<void> options);

  std::shared_ptr<State> state_;
};

// Parses the arguments, runs the command, and turns any error into a message and an exit status.
int run_program(int argc, char** argv, const std::function<void(Command&)>& declare);

}  // namespace metarnn::cli
