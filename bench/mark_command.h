#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bench/heap_request.h"

namespace g1 {

struct MarkRequest {
  std::string source;  // a shape, a workload or a file
  std::optional<std::uint64_t> size;
  std::optional<std::uint64_t> ops;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> repeats;
  std::string layout = "ordered";
  std::optional<std::string> workers;  // numbers with commas
  HeapRequest heap;                    // its marker may be names with commas, or "all"
  bool dry_run = false;
  std::optional<std::string> json;
};

/// Races markers on a frozen heap. Throws BadInput, OutOfMemory or VerifyFailed.
void mark_command(const MarkRequest& request);

}  // namespace g1
