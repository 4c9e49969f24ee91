#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "concurrent/buffer_queue.h"
#include "regions/bitmap.h"

namespace g1 {

/// Marking work that does not belong on a marker's queues: the elements of long arrays, which any worker can take in
/// slices, and references that a full stack had no room for. The latter cost a bit each in a second bitmap, whose
/// pages become resident only then. So memory stays bounded, and nothing is scanned twice.
class MarkBacklog {
 public:
  MarkBacklog(const Geometry& geometry, std::size_t regions);

  void add_array(Slots elements);
  void add_overflow(Reference reference);

  /// The next slice of some array. Empty if there is none.
  Slots take_slice();
  /// Appends the overflowed references of one region to `out`. Returns false if no region has any.
  bool take_overflow(ReferenceBuffer& out);

  [[nodiscard]] bool empty() const { return !has_arrays_.load() && flagged_count_.load() == 0; }
  [[nodiscard]] std::size_t overflows() const { return overflows_.load(); }

 private:
  Geometry geometry_;
  std::size_t regions_;

  std::mutex mutex_;
  std::vector<Slots> arrays_;
  std::atomic<bool> has_arrays_{false};

  Bitmap overflowed_;
  PerRegion<std::atomic<bool>> flagged_;
  std::atomic<std::ptrdiff_t> flagged_count_{0};
  std::atomic<std::size_t> overflows_{0};
};

}  // namespace g1
