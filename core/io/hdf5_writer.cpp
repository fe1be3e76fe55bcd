#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/error.h"
#include "core/io/checksum.h"
#include "core/io/hdf5_library.h"
#include "core/random.h"

namespace metarnn {
namespace {

using hdf5::Id;

// Strings have a fixed length because the heap that holds variable ones has no checksum.
hid_t new_string_type(size_t size) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, std::max<size_t>(size, 1));
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

bool write_attribute(hid_t object, const std::string& name, hid_t type, const void* value) {
  const Id space(H5Screate(H5S_SCALAR));
  const Id attribute(H5Acreate2(object, name.c_str(), type, *space, H5P_DEFAULT, H5P_DEFAULT));
  return attribute.valid() && H5Awrite(*attribute, type, value) >= 0;
}

void check_written(bool written, const OutputFile& output) {
  if (!written)
    fail("{}: cannot write: {}", output.name(), errno != 0 ? system_reason() : "HDF5 reports an error");
}

}  // namespace

Hdf5Writer::Hdf5Writer(const Path& path) : output_(path) {
  if (output_.is_stream())
    reject("{}: HDF5 cannot be written to a pipe or device; name a file", output_.name());
  const auto lock = hdf5::lock();
  const Id access(hdf5::new_access_properties());
  H5Pset_libver_bounds(*access, H5F_LIBVER_V110, H5F_LIBVER_V110);
  H5Pset_sieve_buf_size(*access, 0);  // so that a failed write fails in H5Dwrite, not in a later close
  const Id creation(H5Pcreate(H5P_FILE_CREATE));
  H5Pset_obj_track_times(*creation, false);
  file_ = H5Fcreate(output_.path().c_str(), H5F_ACC_TRUNC, *creation, *access);
  check_written(file_ >= 0, output_);
}

Hdf5Writer::~Hdf5Writer() {
  const auto lock = hdf5::lock();
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5Writer::write_array(const std::string& name, std::span<const std::byte> bytes, int64_t type,
                             const Dimensions& dimensions) {
  const uint32_t checksum = crc32c(bytes);
  const auto lock = hdf5::lock();
  errno = 0;
  content_hash_ += stable_hash(name, checksum);

  const Id group_creation(H5Pcreate(H5P_GROUP_CREATE));
  H5Pset_obj_track_times(*group_creation, false);
  for (size_t slash = name.find('/', 1); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    const std::string group = name.substr(0, slash);
    if (H5Lexists(file_, group.c_str(), H5P_DEFAULT) > 0) continue;
    check_written(Id(H5Gcreate2(file_, group.c_str(), H5P_DEFAULT, *group_creation, H5P_DEFAULT)).valid(),
                  output_);
  }

  const std::vector<hsize_t> sizes(dimensions.begin(), dimensions.end());
  const Id space(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  if (H5Sget_simple_extent_npoints(*space) * H5Tget_size(type) != bytes.size()) {
    fail("{}: the values of {} do not fill its dimensions", output_.name(), name);
  }
  const Id creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(*creation, false);
  const Id array(H5Dcreate2(file_, name.c_str(), type, *space, H5P_DEFAULT, *creation, H5P_DEFAULT));
  check_written(
      array.valid() &&
          (bytes.empty() || H5Dwrite(*array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()) >= 0) &&
          write_attribute(*array, hdf5::kChecksumAttribute, H5T_NATIVE_UINT32, &checksum),
      output_);
}

void Hdf5Writer::write_numbers(const std::string& name, std::span<const std::byte> bytes, Scalar type,
                               const Dimensions& dimensions) {
  const auto lock = hdf5::lock();
  write_array(name, bytes, hdf5::native_type(type), dimensions);
}

void Hdf5Writer::write_record_bytes(const std::string& name, std::span<const std::byte> bytes, size_t size,
                                    std::span<const RecordField> fields) {
  const auto lock = hdf5::lock();
  const Id type(H5Tcreate(H5T_COMPOUND, size));
  const Id letter(new_string_type(1));
  for (const RecordField& field : fields) {
    H5Tinsert(*type, field.name, field.offset,
              field.type == Scalar::letter ? *letter : hdf5::native_type(field.type));
  }
  write_array(name, bytes, *type, {bytes.size() / size});
}

void Hdf5Writer::write_strings(const std::string& name, std::span<const std::string> strings) {
  size_t width = 1;
  for (const std::string& text : strings) width = std::max(width, text.size());
  std::string padded(width * strings.size(), '\0');
  for (size_t i = 0; i < strings.size(); ++i) strings[i].copy(&padded[i * width], width);
  const auto lock = hdf5::lock();
  write_array(name, std::as_bytes(std::span(padded)), *Id(new_string_type(width)), {strings.size()});
}

void Hdf5Writer::copy(const Hdf5Reader& from, const std::string& name) {
  const auto bytes = from.read_records<std::byte>(name);
  const auto lock = hdf5::lock();
  write_array(name, bytes, *Id(H5Dget_type(*Id(from.open_array(name)))), from.dimensions(name));
}

void Hdf5Writer::set_attribute(const std::string& name, const std::string& value) {
  const auto lock = hdf5::lock();
  check_written(write_attribute(file_, name, *Id(new_string_type(value.size())), value.c_str()), output_);
}

void Hdf5Writer::set_attribute(const std::string& name, int64_t value) {
  const auto lock = hdf5::lock();
  check_written(write_attribute(file_, name, H5T_NATIVE_INT64, &value), output_);
}

void Hdf5Writer::commit() {
  const auto lock = hdf5::lock();
  errno = 0;
  check_written(H5Fclose(std::exchange(file_, -1)) >= 0, output_);
  output_.commit();
}

}  // namespace metarnn
