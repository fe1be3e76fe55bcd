// Read, compute and write as three overlapping stages, with results and errors in input order.
#pragma once

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <exception>
#include <memory>
#include <mutex>
#include <vector>

namespace metarnn {

// `make()` gives a unique_ptr to the memory for one piece of work; at most `in_flight` are made, and each is
// reused. `read(work)` runs in order and returns false at the end. `compute(work)` runs on any thread.
// `write(work)` runs in order.
template <typename Make, typename Read, typename Compute, typename Write>
void run_in_order(Make make, Read read, Compute compute, Write write,
                  size_t in_flight = 2 * static_cast<size_t>(tbb::this_task_arena::max_concurrency())) {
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
  const auto work = [&](Token* token) {
    try {
      compute(*token->work);
    } catch (...) {
      token->error = std::current_exception();
    }
    return token;
  };
  const auto give_back = [&](Token* token) {
    if (token->error) std::rethrow_exception(token->error);
    write(*token->work);
    const std::scoped_lock lock(idle_mutex);
    idle.push_back(token);
  };
  tbb::parallel_pipeline(in_flight, tbb::make_filter<void, Token*>(tbb::filter_mode::serial_in_order, take) &
                                        tbb::make_filter<Token*, Token*>(tbb::filter_mode::parallel, work) &
                                        tbb::make_filter<Token*, void>(tbb::filter_mode::serial_in_order, give_back));
}

}  // namespace metarnn
