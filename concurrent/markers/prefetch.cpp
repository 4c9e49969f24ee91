// Edge order behind a prefetching FIFO (Garner, Blackburn and Frampton, 2007).
//
// A reference is pushed without a look at its mark, since that look would be a cache miss. On its way from the stack it
// waits in a short FIFO while its object and its bitmap word are prefetched, and only then is it tested and scanned.
#include <vector>

#include "concurrent/markers/markers.h"
#include "concurrent/prefetch_queue.h"
#include "concurrent/stealing.h"

namespace g1 {
namespace {

class PrefetchMarker final : public Marker {
 public:
  explicit PrefetchMarker(const MarkerLimits& limits)
      : stack_limit_{limits.stack_entries}, queues_(limits.workers), stealing_{limits.workers} {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    Queues& own = queues_[worker.index];
    take_inbox(worker.inbox, own.stack, budget);
    if (own.stack.empty() && own.fifo.empty()) stealing_.refill(worker.index, own.stack);
    if (own.stack.empty() && own.fifo.empty()) return StepResult::idle;
    if (worker.sharing == Sharing::shared)
      stealing_.offer(worker.index, own.stack, worker.termination.someone_is_idle());
    worker.with_tracer([&](auto tracer) { trace(tracer, own, budget); });
    return StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return stealing_.has_offers(); }

 private:
  struct alignas(cache_line_bytes) Queues {
    WorkStack<Reference> stack;
    PrefetchQueue<Reference, 32> fifo;
  };

  void take_inbox(ReferenceBuffer& inbox, WorkStack<Reference>& stack, std::size_t budget) const {
    const std::size_t room = stack_limit_ - std::min(stack_limit_, stack.size());
    const std::size_t count = std::min({inbox.size(), budget, room});
    stack.reserve(count);
    for (const Reference reference : std::span{inbox}.last(count)) stack.push(reference);
    inbox.resize(inbox.size() - count);
  }

  template <class Tracer>
  void trace(Tracer tracer, Queues& own, std::size_t budget) const {
    // Local variables, so that the compiler can keep them in registers.
    WorkStack<Reference> stack = std::move(own.stack);
    auto fifo = own.fifo;
    for (; budget > 0; --budget) {
      Reference next{};
      if (!stack.empty()) {
        next = stack.pop();
        tracer.prefetch_object(next);
        tracer.prefetch_mark(next);
        if (!fifo.pass(next)) continue;
      } else if (!fifo.empty()) {
        next = fifo.pop();
      } else {
        break;
      }
      const Slots slots = tracer.mark(next);
      if (slots.empty()) continue;
      if (stack.size() + slots.size() > stack_limit_) [[unlikely]] {
        tracer.scan(slots, [&](Reference child) { tracer.overflow(child); });
        continue;
      }
      stack.reserve(slots.size());
      tracer.scan(slots, [&](Reference child) { stack.push(child); });
    }
    own.stack = std::move(stack);
    own.fifo = fifo;
  }

  std::size_t stack_limit_;
  std::vector<Queues> queues_;
  Stealing<Reference> stealing_;
};

}  // namespace

std::unique_ptr<Marker> make_prefetch_marker(const MarkerLimits& limits) {
  return std::make_unique<PrefetchMarker>(limits);
}

}  // namespace g1
