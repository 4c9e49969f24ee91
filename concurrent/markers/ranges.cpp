// OCaml's prefetch buffer over field ranges (Stephen Dolan, 2021).
//
// References go straight into a ring, and are prefetched as they do. The stack holds only the fields that the ring had
// no room for. An object leaves the ring only while many others wait behind it, so its memory has had time to arrive;
// below that low-water mark, the ring is refilled from the stack.
#include "concurrent/mark_stacks.h"
#include "concurrent/markers/markers.h"
#include "concurrent/packed_slots.h"
#include "concurrent/prefetch_queue.h"

namespace g1 {
namespace {

constexpr std::size_t largest_ring = 1024;
constexpr std::array ranges_parameters{
    MarkerParameter{"ring_size", "references that the ring holds", 256, 1, largest_ring},
    MarkerParameter{"low_water_percent", "share of the ring at which it is refilled", 25, 0, 99}};

class RangesMarker final : public Marker {
 public:
  explicit RangesMarker(const MarkerSetup& setup)
      : ring_size_{setup.options.at("ring_size")},
        low_water_{ring_size_ * setup.options.at("low_water_percent") / 100},
        stacks_{setup.limits},
        rings_(setup.limits.workers) {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    Ring& ring = rings_[worker.index];
    const bool busy = !ring.empty() || !worker.inbox.empty();
    if (!stacks_.balance(worker, busy, ring_size_ * sizeof(Reference))) return StepResult::idle;
    worker.with_tracer([&](auto tracer) { trace(tracer, worker, ring, budget); });
    return StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return stacks_.has_offers(); }

 private:
  struct alignas(cache_line_bytes) Ring : PrefetchQueue<Reference, largest_ring> {};

  template <class Tracer>
  void trace(Tracer tracer, const MarkWorker& worker, Ring& ring, std::size_t budget) {
    WorkStack<PackedSlots>& stack = stacks_.of(worker);
    const auto enqueue = [&](Reference reference) {
      tracer.prefetch_object(reference);
      tracer.prefetch_mark(reference);
      ring.push(reference);
    };
    for (; budget > 0; --budget) {
      const bool low = ring.size() <= low_water_;
      if (low && take_from_inbox(worker, 1, enqueue) > 0) continue;
      if (ring.empty() && stack.empty()) break;
      const Slots range = low && !stack.empty() ? stack.pop().slots() : tracer.mark(ring.pop());
      const std::size_t fitting = std::min(range.size(), ring_size_ - ring.size());
      tracer.scan(range.first(fitting), enqueue);
      if (fitting == range.size()) continue;
      if (stack.size() < stacks_.limit()) {
        stack.reserve(1);
        stack.push(PackedSlots{range.subspan(fitting)});
      } else {
        tracer.scan(range.subspan(fitting), [&](Reference child) { tracer.overflow(child); });
      }
    }
  }

  std::size_t ring_size_;
  std::size_t low_water_;
  MarkStacks<PackedSlots> stacks_;
  std::vector<Ring> rings_;
};

}  // namespace

constinit const MarkerEntry ranges_marker{"ranges", "OCaml's prefetch buffer over field ranges",
                                          make_marker<RangesMarker>, ranges_parameters};

}  // namespace g1
