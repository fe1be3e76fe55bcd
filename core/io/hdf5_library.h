// What the HDF5 reader and writer share. Nothing else includes libhdf5.
#pragma once

#include <hdf5.h>

#include <array>
#include <mutex>

#include "core/io/hdf5.h"

namespace metarnn::hdf5 {

static_assert(std::is_same_v<hid_t, int64_t>);

inline constexpr const char* kChecksumAttribute = "crc32c";

// Held around every use of the library.
inline std::unique_lock<std::recursive_mutex> lock() {
  static std::recursive_mutex mutex;
  // The library's exit handler crashes on a file whose close failed, as on a full disk.
  [[maybe_unused]] static const herr_t no_exit_handler = H5dont_atexit();
  std::unique_lock held(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return held;
}

// Owns any kind of identifier. A failed call's result is held too, and is not valid.
class Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  ~Id() {
    if (valid()) H5Idec_ref(id_);
  }
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;

  bool valid() const { return id_ >= 0; }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

inline hid_t native_type(Scalar type) {
  const std::array types{H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                         H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                         H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_C_S1};
  return types.at(static_cast<size_t>(type));
}

inline hid_t new_access_properties() {
  const hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
  // Finished files never change, and cluster file systems often lack locks.
  H5Pset_file_locking(properties, false, true);
  // Most arrays are opened once, and the library keeps twenty times the nominal size of what it caches.
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  H5Pget_mdc_config(properties, &cache);
  cache.min_size = cache.initial_size = cache.max_size = size_t{1} << 17;
  H5Pset_mdc_config(properties, &cache);
  return properties;
}

}  // namespace metarnn::hdf5
