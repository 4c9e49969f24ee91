#pragma once

#include <array>

#include "g1/evacuation/copy_space.h"
#include "regions/allocation_buffer.h"
#include "regions/heap_memory.h"

namespace g1 {

/// One worker's promotion-local allocation buffers (PLABs), one for each destination.
class CopyBuffers {
 public:
  /// Small objects are copied at this width, so the fast path keeps it spare at the end of each buffer.
  static constexpr std::size_t fixed_copy_bytes = 32;

  CopyBuffers(HeapMemory& memory, CopySpace& space, std::array<BufferSizing, 2> sizing)
      : memory_{memory}, space_{space}, sizing_{sizing} {}

  AllocationBuffer& operator[](Destination destination) { return buffers_[raw(destination)]; }

  /// Room for exactly `bytes`, in a new buffer or outside any. Null if the destination is full.
  Address allocate_slowly(Destination destination, std::size_t bytes);

  /// Fills space that will not be used, such as that for an object which another worker has won.
  void discard(Destination destination, Extent gap);

  /// When all copying is over.
  void retire();

 private:
  HeapMemory& memory_;
  CopySpace& space_;
  std::array<BufferSizing, 2> sizing_;
  std::array<AllocationBuffer, 2> buffers_;
  std::array<std::size_t, 2> filled_{};
};

}  // namespace g1
