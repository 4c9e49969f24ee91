// Node order on Chase-Lev deques: the textbook parallel marker.
//
// A child is marked when it is found, and whoever marked it pushes it, so each object is queued once. All of a worker's
// work lies in the open on its deque. That costs a fence for each pop, and no effort to share.
#include <deque>

#include "concurrent/mark_stacks.h"
#include "concurrent/markers/markers.h"

namespace g1 {
namespace {

class StealingMarker final : public Marker {
 public:
  explicit StealingMarker(const MarkerSetup& setup) : limit_{std::min(setup.limits.stack_entries, largest_deque)} {
    while (deques_.size() < setup.limits.workers) deques_.emplace_back(limit_);
  }

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    Deque<Reference>& own = deques_[worker.index];
    worker.tally.note_queued(own.size() * sizeof(Reference));
    return worker.with_tracer([&](auto tracer) {
      const auto grey = [&](Reference reference) {
        if (own.size() >= limit_) [[unlikely]] {
          tracer.overflow(reference);
        } else if (tracer.claim(reference)) {
          own.push(reference);
        }
      };
      take_from_inbox(worker, std::min(budget, limit_ - own.size()), [&](Reference reference) {
        if (tracer.is_traced(reference)) grey(reference);
      });
      for (; budget > 0; --budget) {
        std::optional<Reference> next = own.pop();
        if (!next && !worker.inbox.empty()) break;
        if (!next) next = steal(worker);
        if (!next) return StepResult::idle;
        tracer.scan(tracer.open(*next), grey);
      }
      return StepResult::more;
    });
  }

  [[nodiscard]] bool has_stealable_work() const override {
    return std::ranges::any_of(deques_, [](const Deque<Reference>& deque) { return deque.size() > 0; });
  }

 private:
  static constexpr std::size_t largest_deque = std::size_t{1} << 24U;

  [[gnu::noinline]] std::optional<Reference> steal(const MarkWorker& thief) {
    for (std::size_t step = 1; step < deques_.size(); ++step) {
      if (const auto stolen = deques_[(thief.index + step) % deques_.size()].steal()) {
        ++thief.tally.steals;
        return stolen;
      }
    }
    return std::nullopt;
  }

  std::size_t limit_;
  std::deque<Deque<Reference>> deques_;
};

}  // namespace

constinit const MarkerEntry stealing_marker{"stealing", "node order on Chase-Lev deques", make_marker<StealingMarker>};

}  // namespace g1
