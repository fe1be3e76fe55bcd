#include <algorithm>

#include "cli/commands.h"
#include "core/error.h"
#include "core/io/hdf5.h"
#include "core/text.h"

namespace metarnn::cli {

void add_info(Command& program) {
  Command command = program.add("info", "Show what an HDF5 file of ours holds and where it came from",
                                "metarnn info model.h5");
  Path& path = command.storage<Path>();
  command.input("file", path, "A store, dataset, model or score table").required();
  command.action([&path](const Run&) {
    const Hdf5Reader file(path);
    if (!file.attribute("format").value_or("").starts_with("metarnn ")) {
      reject("{}: is an HDF5 file that metarnn did not write", file.name());
    }
    // Each writer describes its file in root attributes. Those that all files have come first.
    std::vector<std::string> names{"format",  "format_version", "checksum", "program_version",
                                   "command", "assembly",       "source",   "inputs"};
    for (const std::string& name : file.attribute_names()) {
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    }
    for (const std::string& name : names) {
      const std::string value = file.attribute(name).value_or("");
      std::string label = name + ':';
      for (std::string_view rest = value; !rest.empty(); label.clear()) {
        fmt::print("{:<20} {}\n", label, take_until(rest, '\n'));
      }
    }
  });
}

}  // namespace metarnn::cli
