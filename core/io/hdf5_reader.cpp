#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/io/checksum.h"
#include "core/io/hdf5_library.h"

namespace metarnn {
namespace {

using hdf5::Id;

// An array may unpack to this many times the file's size, or to kAlwaysPlausible bytes if that is more.
constexpr double kMostExpansion = 200;
constexpr double kAlwaysPlausible = 64 << 20;

std::optional<uint32_t> stored_checksum(hid_t array) {
  const Id attribute(H5Aopen(array, hdf5::kChecksumAttribute, H5P_DEFAULT));
  if (!attribute.valid() || H5Sget_simple_extent_npoints(*Id(H5Aget_space(*attribute))) != 1) return {};
  uint32_t checksum = 0;
  if (H5Aread(*attribute, H5T_NATIVE_UINT32, &checksum) < 0) return {};
  return checksum;
}

// Whether an array's values are in this file, in pieces of a size that the library may safely unpack. HDF5
// lets a file take them from any other file that its reader can open.
bool is_self_contained(hid_t array, double most_bytes) {
  const Id creation(H5Dget_create_plist(array));
  const H5D_layout_t layout = H5Pget_layout(*creation);
  if (layout == H5D_VIRTUAL || H5Pget_external_count(*creation) != 0) return false;
  if (layout != H5D_CHUNKED) return true;
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  auto bytes = static_cast<double>(H5Tget_size(*Id(H5Dget_type(array))));
  for (int i = H5Pget_chunk(*creation, H5S_MAX_RANK, chunk.data()); i > 0; --i)
    bytes *= static_cast<double>(chunk[i - 1]);
  return bytes <= most_bytes;
}

// Made once and kept: it is both a link and a dataset access list.
hid_t no_links_to_other_files() {
  static const hid_t kProperties = [] {
    const hid_t properties = H5Pcreate(H5P_DATASET_ACCESS);
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) {
      return -1;
    };
    H5Pset_elink_cb(properties, refuse, nullptr);
    return properties;
  }();
  return kProperties;
}

// `read(type, buffer)` fills a buffer with `count` strings of `type`.
template <typename Read>
std::optional<std::vector<std::string>> read_string_values(hid_t type, size_t count, Read read) {
  std::vector<std::string> strings;
  if (H5Tget_class(type) != H5T_STRING) return {};
  if (count == 0) return strings;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    if (!read(type, static_cast<void*>(pointers.data()))) return {};
    for (char* pointer : pointers) {
      strings.emplace_back(pointer != nullptr ? pointer : "");
      H5free_memory(pointer);
    }
    return strings;
  }
  const size_t width = H5Tget_size(type);
  std::vector<char> padded(count * width);
  if (!read(type, padded.data())) return {};
  for (size_t at = 0; at < padded.size(); at += width)
    strings.emplace_back(&padded[at], strnlen(&padded[at], width));
  return strings;
}

template <typename Info>
herr_t collect_name(hid_t, const char* name, const Info*, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

}  // namespace

Hdf5Reader::Hdf5Reader(const Path& path) : bytes_(FileDescriptor::for_reading(path)) {
  if (is_standard_stream(path)) reject("HDF5 cannot be read from standard input; name a file");
  std::array<char, 4> signature{};
  if (file_size() > 0) bytes_.read_at(0, std::as_writable_bytes(std::span(signature)));
  if (std::string_view(signature.data(), signature.size()) != "\x89HDF")
    reject("{}: is not an HDF5 file", name());
  const auto lock = hdf5::lock();
  file_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, *Id(hdf5::new_access_properties()));
  check(file_ >= 0, "it was cut short, or its header is unreadable");
}

Hdf5Reader::~Hdf5Reader() {
  const auto lock = hdf5::lock();
  H5Fclose(file_);
}

void Hdf5Reader::check(bool sound, std::string_view problem) const {
  if (!sound) reject("{}: is damaged: {}. Copy it or make it again", name(), problem);
}

bool Hdf5Reader::has(const std::string& name) const {
  const auto lock = hdf5::lock();
  // A damaged group fails rather than answers, and must not pass for an absent one.
  for (size_t end = 0; end != std::string::npos;) {
    end = name.find('/', end + 1);
    const htri_t found = H5Lexists(file_, name.substr(0, end).c_str(), no_links_to_other_files());
    check(found >= 0, name + " is unreadable");
    if (found == 0) return false;
  }
  return true;
}

std::vector<std::string> Hdf5Reader::children(const std::string& group) const {
  const auto lock = hdf5::lock();
  std::vector<std::string> names;
  check(H5Literate_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr,
                           collect_name<H5L_info_t>, &names, no_links_to_other_files()) >= 0,
        group + " is unreadable");
  return names;
}

double Hdf5Reader::most_bytes() const {
  return std::max(kAlwaysPlausible, kMostExpansion * static_cast<double>(file_size()));
}

int64_t Hdf5Reader::open_array(const std::string& name) const {
  const Id array(H5Dopen2(file_, name.c_str(), no_links_to_other_files()));
  check(array.valid(), name + " is absent or unreadable");
  if (!is_self_contained(*array, most_bytes())) {
    reject("{}: {} lies in another file, or in chunks past the limit of {:.0f} times the file's size",
           this->name(), name, kMostExpansion);
  }
  H5Iinc_ref(*array);
  return *array;
}

Dimensions Hdf5Reader::dimensions(const std::string& name) const {
  const auto lock = hdf5::lock();
  const Id array(open_array(name));
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Sget_simple_extent_dims(*Id(H5Dget_space(*array)), sizes.data(), nullptr);
  check(rank >= 0, name + " is unreadable");
  return {sizes.begin(), sizes.begin() + rank};
}

uint64_t Hdf5Reader::count(const std::string& name, size_t value_size) const {
  double values = 1;
  for (const uint64_t size : dimensions(name)) values *= static_cast<double>(size);
  if (values * static_cast<double>(value_size) > most_bytes()) {
    reject("{}: {} declares {:.3g} values, past the limit of {:.0f} times the file's size", this->name(),
           name, values, kMostExpansion);
  }
  return static_cast<uint64_t>(values);
}

void Hdf5Reader::read_numbers(const std::string& name, std::span<std::byte> bytes, Scalar type) const {
  if (bytes.empty()) return;
  auto lock = hdf5::lock();
  std::optional<uint32_t> checksum;
  {
    const Id array(open_array(name));
    check(H5Dread(*array, hdf5::native_type(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()) >= 0,
          name + " is unreadable or does not hold numbers");
    checksum = stored_checksum(*array);
  }
  lock.unlock();
  check(!checksum || *checksum == crc32c(bytes), name + " fails its checksum");
}

std::vector<std::string> Hdf5Reader::read_strings(const std::string& name) const {
  const auto lock = hdf5::lock();
  const Id array(open_array(name));
  const Id type(H5Dget_type(*array));
  const uint64_t values = count(name, std::max(sizeof(std::string), H5Tget_size(*type)));
  auto strings = read_string_values(*type, values, [&](hid_t memory_type, void* buffer) {
    if (H5Dread(*array, memory_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer) < 0) return false;
    const auto checksum = stored_checksum(*array);
    return !checksum ||
           *checksum == crc32c({static_cast<const std::byte*>(buffer), values * H5Tget_size(memory_type)});
  });
  check(strings.has_value(), name + " is unreadable or fails its checksum");
  return std::move(*strings);
}

std::string Hdf5Reader::read_text(const std::string& name) const {
  std::vector<std::string> strings = read_strings(name);
  check(strings.size() == 1, name + " is not one text");
  return std::move(strings[0]);
}

std::vector<std::string> Hdf5Reader::attribute_names() const {
  const auto lock = hdf5::lock();
  std::vector<std::string> names;
  check(H5Aiterate2(file_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5A_info_t>, &names) >= 0,
        "its attributes are unreadable");
  return names;
}

std::optional<std::string> Hdf5Reader::attribute(const std::string& name) const {
  const auto lock = hdf5::lock();
  const htri_t found = H5Aexists(file_, name.c_str());
  check(found >= 0, "its attributes are unreadable");
  if (found == 0) return {};
  const Id attribute(H5Aopen(file_, name.c_str(), H5P_DEFAULT));
  check(attribute.valid(), "its attributes are unreadable");
  if (H5Sget_simple_extent_npoints(*Id(H5Aget_space(*attribute))) != 1) return {};
  const Id type(H5Aget_type(*attribute));
  if (int64_t number = 0;
      H5Tget_class(*type) == H5T_INTEGER && H5Aread(*attribute, H5T_NATIVE_INT64, &number) >= 0) {
    return std::to_string(number);
  }
  const auto strings = read_string_values(*type, 1, [&](hid_t memory_type, void* buffer) {
    return H5Aread(*attribute, memory_type, buffer) >= 0;
  });
  return strings ? std::optional(strings->front()) : std::nullopt;
}

Extent Hdf5Reader::locate(const std::string& name) const {
  const auto lock = hdf5::lock();
  const Id array(open_array(name));
  const auto checksum = stored_checksum(*array);
  check(checksum.has_value(), name + " has no checksum");
  const uint64_t size = H5Dget_storage_size(*array);
  if (size == 0) return {0, 0, *checksum};
  const haddr_t offset = H5Dget_offset(*array);
  check(offset != HADDR_UNDEF, name + " was repacked into chunks");
  check(size <= file_size() && offset <= file_size() - size, name + " lies beyond the end of the file");
  return {offset, size, *checksum};
}

void Hdf5Reader::read(const Extent& extent, std::span<std::byte> bytes, const std::string& what) const {
  if (bytes.size() != extent.size || bytes_.read_at(extent.offset, bytes) != bytes.size()) {
    check(false, what + " has the wrong size");
  }
  if (crc32c(bytes) != extent.checksum) check(false, what + " fails its checksum");
}

}  // namespace metarnn
