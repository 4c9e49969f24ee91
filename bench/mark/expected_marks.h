#pragma once

#include <string>
#include <vector>

#include "bench/mark/frozen_heap.h"
#include "bench/mark/reference_trace.h"
#include "concurrent/marking.h"

namespace g1 {

/// The bitmap and the live bytes of each region that a right marking of a frozen heap leaves.
class ExpectedMarks {
 public:
  ExpectedMarks(const FrozenHeap& heap, const ObjectGraph& graph, const ReferenceTrace& trace);

  /// Returns how many objects are marked. Throws VerifyFailed, naming an object or a region, if anything differs.
  [[nodiscard]] std::size_t verify(const Marking& marking) const;

 private:
  [[nodiscard]] std::string describe_wrong_bit(std::size_t bit) const;

  const FrozenHeap& heap_;
  Bitmap marks_;
  std::vector<std::size_t> live_bytes_;  // by region
};

}  // namespace g1
