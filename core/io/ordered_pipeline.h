// Read, compute and write as three overlapping stages, with results and errors in input order.
#pragma once

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <exception>
#include <memory>
#include <mutex>
#include <type_traits>
#include <vector>

namespace metarnn {

inline size_t default_in_flight() {
  return 2 * static_cast<size_t>(tbb::this_task_arena::max_concurrency());
}

// As run_in_order below, for work that takes something from the piece before it: between `read` and
// `compute`, `prepare(work)` runs on any thread and then `link(work)` runs in order.
template <typename Make, typename Read, typename Prepare, typename Link, typename Compute, typename Write>
void run_linked_in_order(Make make, Read read, Prepare prepare, Link link, Compute compute, Write write,
                         size_t in_flight) {
  struct Token {
    decltype(make()) work;
    std::exception_ptr error;
  };
  std::vector<std::unique_ptr<Token>> tokens;
  std::vector<Token*> idle;  // the last used comes first, while its memory is still in cache
  std::mutex idle_mutex;

  const auto take = [&](tbb::flow_control& flow) {
    std::unique_lock lock(idle_mutex);
    if (idle.empty()) idle.push_back(tokens.emplace_back(std::make_unique<Token>(Token{make()})).get());
    Token* token = idle.back();
    idle.pop_back();
    lock.unlock();
    if (!read(*token->work)) flow.stop();
    return token;
  };
  const auto stage = [](tbb::filter_mode mode, auto& step) {
    return tbb::make_filter<Token*, Token*>(mode, [&step](Token* token) {
      try {
        if (!token->error) step(*token->work);
      } catch (...) {
        token->error = std::current_exception();
      }
      return token;
    });
  };
  const auto give_back = [&](Token* token) {
    if (token->error) std::rethrow_exception(token->error);
    write(*token->work);
    const std::scoped_lock lock(idle_mutex);
    idle.push_back(token);
  };
  constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
  constexpr auto kParallel = tbb::filter_mode::parallel;
  auto stages = tbb::make_filter<void, Token*>(kInOrder, take) & stage(kParallel, prepare);
  if constexpr (!std::is_null_pointer_v<Link>)
    stages = stages & stage(kInOrder, link) & stage(kParallel, compute);
  tbb::parallel_pipeline(in_flight, stages & tbb::make_filter<Token*, void>(kInOrder, give_back));
}

// `make()` gives a unique_ptr to the memory for one piece of work; at most `in_flight` are made, and each is
// reused. `read(work)` runs in order and returns false at the end. `compute(work)` runs on any thread.
// `write(work)` runs in order.
template <typename Make, typename Read, typename Compute, typename Write>
void run_in_order(Make make, Read read, Compute compute, Write write,
                  size_t in_flight = default_in_flight()) {
  run_linked_in_order(make, read, compute, nullptr, nullptr, write, in_flight);
}

}  // namespace metarnn
