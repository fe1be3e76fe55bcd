// A CUDA grid on the host, for running the kernels' own source under the sanitizers.
//
// Each thread of a block is a fiber. One warp at a time runs as far as it can before the next starts, in an
// order that alternates from block to block, so a missing barrier gives wrong numbers rather than luck.
// Shared memory starts as NaN. A warp instruction or barrier that only some threads reach is an error.
#pragma once

#include <cstddef>
#include <functional>

namespace metarnn::gpu {

// Calls thread(shared memory) once for each thread, with the functions of cuda/kernels/simt.h defined.
void run_grid(size_t blocks, size_t threads, size_t shared_bytes, const std::function<void(void*)>& thread);

}  // namespace metarnn::gpu
