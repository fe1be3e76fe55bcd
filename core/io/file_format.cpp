#include "core/io/file_format.h"

#include "core/error.h"
#include "core/text.h"
#include "core/version.h"

namespace metarnn {
namespace {

std::string attribute_of(FileFormat format) {
  return fmt::format("metarnn {}", format.name);
}

}  // namespace

void Provenance::add_input(const Path& path, std::string_view checksum) {
  inputs.push_back(fmt::format("{} {}", path.filename().string(), checksum));
}

void Provenance::add_input(const Path& path, uint32_t crc32c) {
  add_input(path, fmt::format("crc32c:{:08x}", crc32c));
}

void finish_file(Hdf5Writer& file, FileFormat format, const Provenance& provenance) {
  file.set_attribute("format", attribute_of(format));
  file.set_attribute("format_version", format.version);
  file.set_attribute("checksum", fmt::format("{:016x}", file.content_hash()));
  file.set_attribute("program_version", std::string(program_version()));
  file.set_attribute("command", provenance.command);
  if (provenance.assembly) file.set_attribute("assembly", std::string(name(*provenance.assembly)));
  file.set_attribute("source", provenance.source);
  file.set_attribute("inputs", join(provenance.inputs, "\n"));
  file.commit();
}

bool has_format(const Hdf5Reader& file, FileFormat format) {
  return file.attribute("format") == attribute_of(format);
}

int require_format(const Hdf5Reader& file, FileFormat format) {
  if (!has_format(file, format)) {
    const std::string found = file.attribute("format").value_or("");
    reject("{}: is {}, where a {} is needed", file.name(),
           found.starts_with("metarnn ")     ? "a " + found
           : file.attribute("keras_version") ? "a Keras model"
                                             : "an HDF5 file that metarnn did not write",
           attribute_of(format));
  }
  const auto version = parse_integer(file.attribute("format_version").value_or(""));
  file.check(version && *version >= 1, "it has no format version");
  if (*version > format.version) {
    reject(
        "{}: is a {} of format version {}, and metarnn {} reads up to version {}. Upgrade to the metarnn "
        "that wrote it ({}) or a later one",
        file.name(), attribute_of(format), *version, program_version(), format.version,
        file.attribute("program_version").value_or("unknown"));
  }
  return static_cast<int>(*version);
}

Provenance read_provenance(const Hdf5Reader& file) {
  Provenance provenance{file.attribute("command").value_or(""),
                        parse_assembly(file.attribute("assembly").value_or("")),
                        file.attribute("source").value_or("")};
  const std::string inputs = file.attribute("inputs").value_or("");
  for (std::string_view rest = inputs; !rest.empty();) provenance.inputs.emplace_back(take_until(rest, '\n'));
  return provenance;
}

std::string content_checksum(const Hdf5Reader& file) {
  return file.attribute("checksum").value_or("");
}

}  // namespace metarnn
