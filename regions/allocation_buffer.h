#pragma once

#include <algorithm>

#include "regions/address.h"

namespace g1 {

/// A piece of a region that one thread fills by bumping a pointer: a mutator's TLAB or a worker's PLAB.
struct AllocationBuffer {
  Address top = nullptr;
  /// The fast path stops here. A mutator takes its buffer in steps, and for a worker it is the end.
  Address limit = nullptr;
  Address end = nullptr;

  [[nodiscard]] bool fits(std::size_t bytes) const {
    return reinterpret_cast<std::uintptr_t>(top) + bytes <= reinterpret_cast<std::uintptr_t>(limit);
  }
  [[nodiscard]] Extent rest() const { return {top, end}; }
};

struct GrowingBuffer : AllocationBuffer {
  std::size_t filled = 0;  // by it and those before it, since the last pause began
};

/// How large a thread's next buffer is, and whether its present one is worth keeping.
struct BufferSizing {
  std::size_t initial_bytes = 0;
  std::size_t max_bytes = 0;
  bool resize = true;

  /// A pause wastes what is left of each buffer. Growing with what the thread has `filled` since the last one keeps
  /// that under 1/32 of it, for busy and idle threads alike.
  [[nodiscard]] std::size_t next_bytes(std::size_t filled) const {
    return align_up(std::min(max_bytes, std::max(initial_bytes, resize ? filled / 32 : 0)), cache_line_bytes);
  }

  /// Whether an object that does not fit should go outside the buffer, rather than into a new one.
  [[nodiscard]] static bool keep(const AllocationBuffer& buffer, std::size_t object_bytes, std::size_t next_bytes) {
    return object_bytes > next_bytes / 2 || buffer.rest().bytes() > std::max<std::size_t>(next_bytes / 64, 256);
  }
};

}  // namespace g1
