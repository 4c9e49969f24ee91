#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "concurrent/gang.h"
#include "concurrent/marker.h"
#include "concurrent/safepoint.h"

namespace g1 {

/// One marking of a heap: the driver around a Marker. It feeds the marker, and owns yielding, aborting and termination.
class Marking {
 public:
  /// `grey` brings the references to start from, and may keep bringing more.
  Marking(const HeapMemory& memory, const Snapshot& snapshot, BufferQueue& grey, MarkRule rule,
          const MarkerEntry& marker, const MarkerLimits& limits);

  /// Marks until no work is left, inside a pause.
  void finish(Gang& gang, unsigned workers);

  /// Marks beside the mutators until no work is left or `aborted`, yielding to pauses.
  void run_concurrently(Gang& gang, unsigned workers, Safepoint& safepoint, const std::atomic<bool>& aborted);

  /// One step of one worker, on the calling thread. Returns false if that worker found nothing to do.
  bool step(unsigned worker, std::size_t budget, Sharing sharing, const Termination& termination);

  [[nodiscard]] RegionMarks found_in(RegionIndex region) const;
  [[nodiscard]] std::size_t overflows() const { return backlog_.overflows(); }

 private:
  struct alignas(cache_line_bytes) WorkerState {
    ReferenceBuffer inbox;
    std::unique_ptr<PerRegion<RegionMarks>> found;  // made when the worker first joins
  };

  bool feed_from_backlog(const MarkWorker& worker);
  [[nodiscard]] bool work_is_visible() const;

  const HeapMemory& memory_;
  const Snapshot& snapshot_;
  BufferQueue& grey_;
  MarkRule rule_;
  std::unique_ptr<Marker> marker_;
  MarkBacklog backlog_;
  std::vector<WorkerState> workers_;
};

}  // namespace g1
