#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/text.h"

namespace metarnn::test {

std::string program_path() {
  return METARNN_PROGRAM;
}

Outcome run_command(const std::vector<std::string>& arguments, const Path& standard_input) {
  const Scratch captured;
  const std::string out = captured / "out";
  const std::string err = captured / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, standard_input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = const_cast<char*>(arguments[i].c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot start {}: {}", arguments[0], std::generic_category().message(error));
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_bytes(out), read_bytes(err)};
}

Outcome run_metarnn(std::vector<std::string> arguments, const Path& standard_input) {
  arguments.insert(arguments.begin(), program_path());
  return run_command(arguments, standard_input);
}

Outcome run_ok(const std::vector<std::string>& arguments) {
  Outcome outcome = run_metarnn(arguments);
  if (outcome.status != 0)
    fail("metarnn {} exited {}:\n{}", join(arguments, " "), outcome.status, outcome.err);
  return outcome;
}

testing::AssertionResult is_refused(const std::vector<std::string>& arguments, const Scratch& folder,
                                    const std::vector<std::string>& phrases) {
  const std::vector<std::string> before = folder.files();
  const Outcome outcome = run_metarnn(arguments);
  if (outcome.status != 2)
    return testing::AssertionFailure() << "exited " << outcome.status << ": " << outcome.err;
  for (const std::string& phrase : phrases) {
    if (outcome.err.find(phrase) == std::string::npos) {
      return testing::AssertionFailure() << "the message lacks '" << phrase << "': " << outcome.err;
    }
  }
  if (folder.files() != before)
    return testing::AssertionFailure() << "left files: " << join(folder.files(), " ");
  return testing::AssertionSuccess();
}

}  // namespace metarnn::test
