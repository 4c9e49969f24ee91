// HotSpot's marker: a walk of the bitmap behind a global finger (Detlefs, Flood, Heller and Printezis, 2004).
//
// A mark means grey until the walk has passed it. Workers claim regions in address order by moving the finger, and scan
// each marked object that they meet. So a child goes on a stack only if no walk is going to reach it. When a stack is
// full the child is dropped, and the walk later starts again with every mark grey. An object may be scanned twice, but
// it is counted when it is marked, which happens once.
//
// A worker may mark an object just as another claims its region and walks past. HotSpot closes that race with a fence
// between each mark and a look at the finger. Here a step keeps the objects that it left to the walk, and ends with one
// read-modify-write of the finger: a claim that comes after it sees the marks, and one that came before it shows.
#include "concurrent/mark_stacks.h"
#include "concurrent/markers/markers.h"

namespace g1 {
namespace {

class FingerMarker final : public Marker {
 public:
  explicit FingerMarker(const MarkerSetup& setup)
      : memory_{setup.memory},
        snapshot_{setup.snapshot},
        most_stack_entries_{std::max(setup.limits.most_stack_entries, setup.limits.stack_entries)},
        region_granules_{memory_.geometry.granules_in(memory_.geometry.region_bytes())},
        heap_end_{memory_.granules()},
        stacks_{setup.limits},
        walks_(setup.limits.workers),
        stack_limit_{stacks_.limit()} {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    Walk& walk = walks_[worker.index];
    // Roots and arrays come before the finger moves on, so that as much as possible is marked ahead of it.
    const bool has_nothing = stacks_.of(worker).empty() && worker.inbox.empty() && !worker.take_array_slice();
    if (has_nothing && walk.done()) claim_region(walk);
    const bool busy = !worker.inbox.empty() || !walk.done();
    if (!stacks_.balance(worker, busy)) return has_nothing ? StepResult::idle : StepResult::more;
    worker.with_tracer([&](auto tracer) { trace(tracer, worker, walk, budget); });
    if (!walk.left_ahead.empty()) {
      const std::size_t finger = finger_.fetch_add(0, std::memory_order_acq_rel);
      for (const Reference object : walk.left_ahead) {
        if (raw(object) < finger) push(worker, object);
      }
      walk.left_ahead.clear();
    }
    return StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return finger_.load() < heap_end_ || stacks_.has_offers(); }

  [[nodiscard]] std::vector<MarkerFigure> figures() const override {
    return {{"restarts", static_cast<double>(restarts_.load())}};
  }

 private:
  /// The rest of a claimed region, in granules.
  struct alignas(cache_line_bytes) Walk {
    std::size_t finger = 0;
    std::size_t end = 0;
    ReferenceBuffer left_ahead;  // in this step, of the global finger

    [[nodiscard]] bool done() const { return finger >= end; }
  };

  template <class Tracer>
  void trace(Tracer tracer, const MarkWorker& worker, Walk& walk, std::size_t budget) {
    constexpr std::size_t longest_search = 16 * BitmapView::word_bits;
    WorkStack<Reference>& stack = stacks_.of(worker);
    const std::size_t finger = finger_.load(std::memory_order_relaxed);
    const auto grey = [&](Reference object) {
      if (tracer.mark(object).empty() || (raw(object) >= walk.finger && raw(object) < walk.end)) return;
      if (raw(object) < finger) {
        push(worker, object);
      } else if (Tracer::sharing == Sharing::shared) {
        walk.left_ahead.push_back(object);
      }
    };
    if (stack.empty()) budget -= take_from_inbox(worker, std::min(budget, stacks_.limit()), grey);
    for (; budget > 0; --budget) {
      if (!stack.empty()) {
        tracer.scan(tracer.slots_of(stack.pop()), grey);
      } else if (!walk.done() && worker.inbox.empty()) {
        const std::size_t end = std::min(walk.end, walk.finger + longest_search);
        walk.finger = memory_.marks.next_set(walk.finger, end);
        if (walk.finger < end) tracer.scan(tracer.slots_of(static_cast<Reference>(walk.finger++)), grey);
      } else {
        break;
      }
    }
  }

  void push(const MarkWorker& worker, Reference object) {
    WorkStack<Reference>& stack = stacks_.of(worker);
    if (stack.size() >= stack_limit_.load(std::memory_order_relaxed)) [[unlikely]] {
      ++worker.tally.overflows;
      // An exchange, so that the worker which restarts the walk sees the marks of all who overflowed.
      overflowed_.exchange(true);
      return;
    }
    stack.reserve(1);
    stack.push(object);
  }

  /// Moves the finger past the next region that has anything to trace.
  void claim_region(Walk& walk) {
    while (walk.done() && (finger_.load() < heap_end_ || restart())) {
      std::size_t start = finger_.load();
      Jitter::point();
      if (start == heap_end_ || !finger_.compare_exchange_strong(start, start + region_granules_)) continue;
      walk.finger = start;
      walk.end = snapshot_.limit(memory_.geometry.region_of(static_cast<Reference>(start)));
    }
  }

  /// Other workers go on meanwhile: whatever they leave to the walk, the new one reaches too.
  bool restart() {
    if (!overflowed_.exchange(false)) return false;
    ++restarts_;
    stack_limit_ = std::min(2 * stack_limit_, most_stack_entries_);
    finger_.exchange(0);
    return true;
  }

  const HeapMemory& memory_;
  const Snapshot& snapshot_;
  std::size_t most_stack_entries_;
  std::size_t region_granules_;
  std::size_t heap_end_;
  MarkStacks<> stacks_;
  std::vector<Walk> walks_;
  std::atomic<std::size_t> stack_limit_;

  alignas(cache_line_bytes) std::atomic<std::size_t> finger_{0};  // the first granule of the next region to claim
  std::atomic<bool> overflowed_{false};
  std::atomic<std::size_t> restarts_{0};
};

}  // namespace

constinit const MarkerEntry finger_marker{
    "finger", "HotSpot's: a bitmap walk behind a global finger, with overflow and restart", make_marker<FingerMarker>};

}  // namespace g1
