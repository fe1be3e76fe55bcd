// A limited number of workspaces, made as they are needed and shared by any number of threads. The limit is
// what bounds the GPU's memory.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace metarnn::gpu {

template <typename Workspace>
class Pool {
 public:
  Pool(size_t most, std::function<std::unique_ptr<Workspace>()> make) : make_(std::move(make)), free_(most) {}

  // Waits for a workspace, and returns what act(workspace) does.
  template <typename Act>
  auto use(Act act) {
    Lease lease(*this);
    // If `act` throws, the workspace may be half updated, so it is dropped and its place returned empty.
    std::unique_ptr<Workspace> workspace = lease.place != nullptr ? std::move(lease.place) : make_();
    auto result = act(*workspace);
    lease.place = std::move(workspace);
    return result;
  }

 private:
  struct Lease {
    explicit Lease(Pool& owner) : pool(owner) {
      std::unique_lock lock(pool.mutex_);
      pool.returned_.wait(lock, [&] { return !pool.free_.empty(); });
      place = std::move(pool.free_.back());
      pool.free_.pop_back();
    }
    ~Lease() {
      const std::lock_guard lock(pool.mutex_);
      pool.free_.push_back(std::move(place));
      pool.returned_.notify_one();
    }

    Pool& pool;
    std::unique_ptr<Workspace> place;
  };

  std::function<std::unique_ptr<Workspace>()> make_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Workspace>> free_;  // null where none has been made yet
};

}  // namespace metarnn::gpu
