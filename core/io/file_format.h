// The root attributes that every HDF5 file of ours has: its kind, its format version and its provenance.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/genome/locus.h"
#include "core/io/hdf5.h"

namespace metarnn {

struct FileFormat {
  std::string_view name;  // the `format` attribute is "metarnn " and this
  int version;
};

struct Provenance {
  std::string command;
  std::optional<Assembly> assembly;
  std::string source;               // the release of the annotations, such as "dbNSFP4.2a"
  std::vector<std::string> inputs;  // "NAME CHECKSUM"

  void add_input(const Path& path, std::string_view checksum);
  // For a text file, from ByteReader.
  void add_input(const Path& path, uint32_t crc32c);
};

// Writes the root attributes, among them a checksum of all arrays, and moves the file into place.
void finish_file(Hdf5Writer& file, FileFormat format, const Provenance& provenance);

// Refuses another kind of file, or a newer version, by name. Returns the file's version.
int require_format(const Hdf5Reader& file, FileFormat format);
bool has_format(const Hdf5Reader& file, FileFormat format);
Provenance read_provenance(const Hdf5Reader& file);
// Identifies the file's contents, whatever command made them and whatever it is named.
std::string content_checksum(const Hdf5Reader& file);

}  // namespace metarnn
