// A complete marker: node order behind a prefetching FIFO (Cher, Hosking and Vijaykumar, 2004).
//
// A child is claimed in the bitmap as it is found, so each object is queued once. Its memory is prefetched as it moves
// from the stack into the FIFO, and read when it comes out. docs/markers.md says how to build, check and race it.
#include "concurrent/mark_stacks.h"
#include "concurrent/plugin.h"
#include "concurrent/prefetch_queue.h"

namespace {

using g1::Reference;

constexpr std::size_t deepest = 64;
constexpr std::array parameters{g1::MarkerParameter{"depth", "objects that wait in the FIFO", 16, 1, deepest}};

class NodeFifo final : public g1::Marker {
 public:
  explicit NodeFifo(const g1::MarkerSetup& setup)
      : depth_{setup.options.at("depth")}, stacks_{setup.limits}, fifos_(setup.limits.workers) {}

  g1::StepResult step(const g1::MarkWorker& worker, std::size_t budget) override {
    auto& stack = stacks_.of(worker);
    auto& fifo = fifos_[worker.index];
    // Steals if this worker has nothing, and shares if another has nothing.
    if (!stacks_.balance(worker, !fifo.empty() || !worker.inbox.empty())) return g1::StepResult::idle;

    worker.with_tracer([&](auto tracer) {
      const auto grey = [&](Reference object) {
        if (stack.size() >= stacks_.limit()) {
          tracer.overflow(object);  // it comes back through an inbox
        } else if (tracer.claim(object)) {
          stack.reserve(1);
          stack.push(object);
        }
      };
      const std::size_t room = stacks_.limit() - std::min(stacks_.limit(), stack.size());
      g1::take_from_inbox(worker, std::min(budget, room), [&](Reference root) {
        if (tracer.is_traced(root)) grey(root);
      });

      for (; budget > 0 && !(stack.empty() && fifo.empty()); --budget) {
        if (stack.empty()) {
          tracer.scan(tracer.open(fifo.pop()), grey);
          continue;
        }
        Reference object = stack.pop();
        tracer.prefetch_object(object);
        if (fifo.pass(object, depth_)) tracer.scan(tracer.open(object), grey);
      }
    });
    return g1::StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return stacks_.has_offers(); }

 private:
  // On cache lines of its own, or workers would slow each other down.
  struct alignas(g1::cache_line_bytes) Fifo : g1::PrefetchQueue<Reference, deepest> {};

  std::size_t depth_;
  g1::MarkStacks<> stacks_;
  std::vector<Fifo> fifos_;
};

}  // namespace

G1LAB_PLUGIN {
  g1::add_marker({"node-fifo", "node order behind a prefetching FIFO", g1::make_marker<NodeFifo>, parameters});
}
