// The trials of a search as a table: its record, and what lets it resume.
#pragma once

#include <map>
#include <mutex>

#include "core/io/file_descriptor.h"
#include "train/search/trial.h"

namespace metarnn {

// Thread-safe.
class TrialLog {
 public:
  // Reads the file if it exists. It must be from a search of the same space and data.
  TrialLog(Path path, SearchSpace space);

  const Path& path() const { return path_; }
  std::optional<Trial> find(size_t number) const;
  // Replaces the file whole, so that a kill at any moment loses nothing that was added before.
  void add(const Trial& trial);

 private:
  Path path_;
  SearchSpace space_;
  mutable std::mutex mutex_;
  std::map<size_t, Trial> trials_;
};

}  // namespace metarnn
