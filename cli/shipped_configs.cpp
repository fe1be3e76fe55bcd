#include "cli/shipped_configs.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace metarnn::cli {
namespace {

namespace fs = std::filesystem;

// The build tree has the same layout as an installed copy.
Path configs_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/metarnn/configs";
}

}  // namespace

std::vector<Path> shipped_configs(std::string_view folder) {
  std::vector<Path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(configs_folder() / folder, ignored)) {
    if (entry.path().extension() == ".yaml") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Path find_config(const Path& name, std::string_view folder) {
  std::error_code ignored;
  if (is_standard_stream(name) || (exists(name, ignored) && !is_directory(name, ignored))) return name;
  if (name.is_relative()) {
    const Path file = name.extension() == ".yaml" ? name : Path(name.string() + ".yaml");
    for (const Path& base : {configs_folder() / folder, configs_folder().parent_path()}) {
      if (is_regular_file(base / file, ignored)) return base / file;
    }
  }
  std::vector<std::string> names;
  for (const Path& shipped : shipped_configs(folder)) names.push_back(shipped.stem().string());
  reject("{}: there is no such file. The shipped ones, which can be given by name, are {}", name.string(),
         join(names, ", "));
}

}  // namespace metarnn::cli
