#include "cli/commands.h"
#include "core/error.h"
#include "core/text.h"

namespace metarnn::cli {
namespace {

// The values that the help lists as a|b|c.
std::string choices_of(const Outline::Flag& flag) {
  std::vector<std::string> choices;
  for (std::string_view choice : split(flag.value_name, '|')) choices.emplace_back(take_until(choice, '['));
  return choices.size() > 1 ? join(choices, " ") : "";
}

// A `case` arm for each command, giving what may follow it, and one for each flag with fixed values.
void add_arms(const Outline& command, const std::string& path, std::string& commands, std::string& values) {
  std::vector<std::string> subcommands;
  std::vector<std::string> flags;
  for (const Outline& child : command.subcommands) {
    subcommands.push_back(child.name);
    add_arms(child, path + ' ' + child.name, commands, values);
  }
  for (const Outline::Flag& flag : command.flags) {
    for (const std::string& name : flag.names) {
      flags.push_back(name);
      if (const std::string choices = choices_of(flag); !choices.empty()) {
        values += fmt::format("    '{} {}') words='{}' ;;\n", path, name, choices);
      }
    }
  }
  commands +=
      fmt::format("      '{}') words='{}' flags='{}' ;;\n", path, join(subcommands, " "), join(flags, " "));
}

constexpr const char* kScript = R"(_metarnn() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} command=metarnn words flags word i
  for ((i = 1; i <= COMP_CWORD; i++)); do
    case $command in
{}      *) return ;;
    esac
    word=${{COMP_WORDS[i]}}
    [[ -n $words && $i -lt $COMP_CWORD ]] || break
    command="$command $word"
  done
  case "$command ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  [[ $current == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _metarnn metarnn
)";

}  // namespace

void add_completion(Command& program) {
  Command command = program.add("completion", "Print the completion script for a shell",
                                "source <(metarnn completion bash)");
  auto& shell = command.storage<std::string>();
  command.option("shell", shell, "The shell").choices({"bash", "zsh"}).required();
  command.action([&shell, &program](const Run&) {
    std::string commands;
    std::string values;
    add_arms(program.outline(), "metarnn", commands, values);
    if (shell == "zsh") fmt::print("autoload -U +X bashcompinit && bashcompinit\n");
    fmt::print(kScript, commands, values);
  });
}

}  // namespace metarnn::cli
