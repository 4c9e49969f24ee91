// libFuzzer's entry to the heap dump reader. docs/dumps.md says how to build it.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "bench/hprof/heap_dump.h"
#include "regions/errors.h"
#include "tests/fuzz/graph_fault.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("dump", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
  try {
    if (!g1::graph_fault(g1::read_heap_dump("/proc/self/fd/" + std::to_string(file)).graph).empty()) std::abort();
  } catch (const g1::BadInput&) {
    return 0;
  }
  return 0;
}
