// A thin layer over libhdf5, which is not thread-safe: every call here takes one lock, but for the reading of
// located bytes, which bypasses the library. Each array is contiguous and carries its CRC32C as an attribute.
// Names are paths from the root, and groups are made as needed.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/io/output_file.h"

namespace metarnn {

static_assert(std::endian::native == std::endian::little, "arrays are stored as they lie in memory");

enum class Scalar : uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, letter };

template <typename T>
constexpr Scalar scalar_of() {
  static_assert(std::is_arithmetic_v<T>);
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
  return static_cast<Scalar>(2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 0 : 1));
}

// A member of a struct that is stored as it lies in memory; h5py shows it under this name.
struct RecordField {
  const char* name;
  size_t offset;
  Scalar type;
};

using Dimensions = std::vector<uint64_t>;

class Hdf5Reader;

class Hdf5Writer {
 public:
  explicit Hdf5Writer(const Path& path);
  // Without commit, the destination is left as it was.
  ~Hdf5Writer();
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;

  // `values` is a vector or span of numbers; with no dimensions it is stored flat.
  template <typename Range>
  void write(const std::string& name, const Range& values, const Dimensions& dimensions = {}) {
    write_numbers(name, std::as_bytes(std::span(values)), scalar_of<typename Range::value_type>(),
                  dimensions.empty() ? Dimensions{values.size()} : dimensions);
  }
  template <typename Range>
  void write_records(const std::string& name, const Range& records, std::span<const RecordField> fields) {
    static_assert(std::has_unique_object_representations_v<typename Range::value_type>,
                  "padding is not stored");
    write_record_bytes(name, std::as_bytes(std::span(records)), sizeof(typename Range::value_type), fields);
  }
  void write_strings(const std::string& name, std::span<const std::string> strings);
  void write_text(const std::string& name, const std::string& text) { write_strings(name, {&text, 1}); }
  // Copies an array that a writer wrote, checking it on the way.
  void copy(const Hdf5Reader& from, const std::string& name);
  // Attributes of the root.
  void set_attribute(const std::string& name, const std::string& value);
  void set_attribute(const std::string& name, int64_t value);

  // A hash of the names and contents of the arrays so far, in any order.
  uint64_t content_hash() const { return content_hash_; }
  void commit();

 private:
  void write_numbers(const std::string& name, std::span<const std::byte> bytes, Scalar type,
                     const Dimensions& dimensions);
  void write_record_bytes(const std::string& name, std::span<const std::byte> bytes, size_t size,
                          std::span<const RecordField> fields);
  void write_array(const std::string& name, std::span<const std::byte> bytes, int64_t type,
                   const Dimensions& dimensions);

  OutputFile output_;
  int64_t file_ = -1;
  uint64_t content_hash_ = 0;
};

// Where some bytes lie in the file, and their CRC32C.
struct Extent {
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t checksum = 0;
};

// All methods are thread-safe. Whatever is absent, damaged or implausibly large is an InputError.
class Hdf5Reader {
 public:
  explicit Hdf5Reader(const Path& path);
  ~Hdf5Reader();
  Hdf5Reader(const Hdf5Reader&) = delete;
  Hdf5Reader& operator=(const Hdf5Reader&) = delete;

  const std::string& name() const { return bytes_.name(); }
  uint64_t file_size() const { return bytes_.size(); }
  bool has(const std::string& name) const;
  std::vector<std::string> children(const std::string& group) const;
  Dimensions dimensions(const std::string& name) const;

  // Numbers are converted to T. The checksum is checked where there is one: other programs write none.
  template <typename T>
  std::vector<T> read(const std::string& name) const {
    std::vector<T> values(count(name, sizeof(T)));
    read_numbers(name, std::as_writable_bytes(std::span(values)), scalar_of<T>());
    return values;
  }
  // As read, and the array must hold exactly `expected` values.
  template <typename T>
  std::vector<T> read(const std::string& name, uint64_t expected) const {
    check(count(name, sizeof(T)) == expected, name + " has the wrong size");
    return read<T>(name);
  }
  std::vector<std::string> read_strings(const std::string& name) const;
  std::string read_text(const std::string& name) const;

  // Attributes of the root; numbers are given as text.
  std::vector<std::string> attribute_names() const;
  std::optional<std::string> attribute(const std::string& name) const;

  // An array that Hdf5Writer wrote.
  Extent locate(const std::string& name) const;
  // Reads and checks bytes without taking the lock. `what` names them in a message.
  void read(const Extent& extent, std::span<std::byte> bytes, const std::string& what) const;
  template <typename T>
  std::vector<T> read_records(const std::string& name) const {
    const Extent extent = locate(name);
    std::vector<T> records(extent.size / sizeof(T));
    read(extent, std::as_writable_bytes(std::span(records)), name);
    return records;
  }

  // Throws "FILE: is damaged: `problem`" unless `sound`.
  void check(bool sound, std::string_view problem) const;

 private:
  friend class Hdf5Writer;

  double most_bytes() const;
  // The caller holds the lock, and closes the result.
  int64_t open_array(const std::string& name) const;
  uint64_t count(const std::string& name, size_t value_size) const;
  void read_numbers(const std::string& name, std::span<std::byte> bytes, Scalar type) const;

  FileDescriptor bytes_;
  int64_t file_ = -1;
};

}  // namespace metarnn
