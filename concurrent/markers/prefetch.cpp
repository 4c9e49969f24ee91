// Edge order behind a prefetching FIFO (Garner, Blackburn and Frampton, 2007).
//
// A reference is pushed without a look at its mark, since that look would be a cache miss. On its way from the stack it
// waits in a short FIFO while its object and its bitmap word are prefetched, and only then is it tested and scanned.
#include "concurrent/mark_stacks.h"
#include "concurrent/markers/markers.h"
#include "concurrent/prefetch_queue.h"

namespace g1 {
namespace {

constexpr std::size_t deepest_fifo = 128;
constexpr std::array prefetch_parameters{
    MarkerParameter{"depth", "references that wait in the FIFO", 32, 1, deepest_fifo}};

template <MarkRule Rule>
class PrefetchMarker final : public Marker {
 public:
  explicit PrefetchMarker(const MarkerSetup& setup)
      : depth_{setup.options.at("depth")}, stacks_{setup.limits}, fifos_(setup.limits.workers) {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    WorkStack<Reference>& stack = stacks_.of(worker);
    Fifo& fifo = fifos_[worker.index];
    const std::size_t room = std::min(budget, stacks_.limit() - std::min(stacks_.limit(), stack.size()));
    stack.reserve(room);
    take_from_inbox(worker, room, [&](Reference reference) { stack.push(reference); });
    if (!stacks_.balance(worker, !fifo.empty(), depth_ * sizeof(Reference))) return StepResult::idle;
    worker.with_tracer<Rule>([&](auto tracer) { trace(tracer, stack, fifo, budget); });
    return StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return stacks_.has_offers(); }

 private:
  struct alignas(cache_line_bytes) Fifo : PrefetchQueue<Reference, deepest_fifo> {};

  template <class Tracer>
  void trace(Tracer tracer, WorkStack<Reference>& own_stack, Fifo& own_fifo, std::size_t budget) const {
    // Local variables, so that the compiler can keep them in registers.
    WorkStack<Reference> stack = std::move(own_stack);
    Fifo fifo = own_fifo;
    for (; budget > 0; --budget) {
      Reference next{};
      if (!stack.empty()) {
        next = stack.pop();
        tracer.prefetch_object(next);
        tracer.prefetch_mark(next);
        if (!fifo.pass(next, depth_)) continue;
      } else if (!fifo.empty()) {
        next = fifo.pop();
      } else {
        break;
      }
      const Slots slots = tracer.mark(next);
      if (slots.empty()) continue;
      if (stack.size() + slots.size() > stacks_.limit()) [[unlikely]] {
        tracer.scan(slots, [&](Reference child) { tracer.overflow(child); });
        continue;
      }
      stack.reserve(slots.size());
      tracer.scan(slots, [&](Reference child) { stack.push(child); });
    }
    own_stack = std::move(stack);
    own_fifo = fifo;
  }

  std::size_t depth_;
  MarkStacks<> stacks_;
  std::vector<Fifo> fifos_;
};

}  // namespace

constinit const MarkerEntry prefetch_marker{"prefetch", "edge order behind a prefetching FIFO",
                                            make_marker<PrefetchMarker<MarkRule::starts>>, prefetch_parameters};

constinit const MarkerEntry compaction_marker{"compaction", "marks whole objects, for a Full GC",
                                              make_marker<PrefetchMarker<MarkRule::extents>>, prefetch_parameters};

}  // namespace g1
