// Work packets (Ossia and others, 2002), exchanged through a Boost.Lockfree queue.
//
// A worker reads one packet of references and fills another. A full one goes to a pool that all workers draw from, so
// nobody steals, and synchronisation is paid once for a whole packet. Since a packet is an array, prefetching is a
// matter of looking ahead in it.
#include <utility>

#include "concurrent/mark_stacks.h"
#include "concurrent/markers/markers.h"

namespace g1 {
namespace {

constexpr std::array packets_parameters{
    MarkerParameter{"packet_size", "references in a packet", 512, 1, 65536},
    MarkerParameter{"lookahead", "references of a packet that are prefetched ahead", 32, 0, 256}};

class PacketsMarker final : public Marker {
 public:
  explicit PacketsMarker(const MarkerSetup& setup)
      : packet_size_{setup.options.at("packet_size")},
        lookahead_{setup.options.at("lookahead")},
        pool_limit_{setup.limits.workers * setup.limits.stack_entries / packet_size_},
        hands_(setup.limits.workers) {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    Hands& own = hands_[worker.index];
    const std::size_t packets = 2 + (worker.index == 0 ? pool_.size() : 0);
    worker.tally.note_queued(packets * packet_size_ * sizeof(Reference));
    if (worker.someone_is_idle && pool_.empty()) share(own);
    return worker.with_tracer([&](auto tracer) {
      const auto prefetch = [&](Reference reference) {
        tracer.prefetch_object(reference);
        tracer.prefetch_mark(reference);
      };
      for (; budget > 0; --budget) {
        if (own.input.empty()) {
          if (!next_input(worker, own)) return StepResult::idle;
          std::for_each_n(own.input.rbegin(), std::min(lookahead_, own.input.size()), prefetch);
        }
        if (own.input.size() > lookahead_) prefetch(own.input[own.input.size() - 1 - lookahead_]);
        const Reference next = own.input.back();
        own.input.pop_back();
        tracer.scan(tracer.mark(next), [&](Reference child) {
          if (own.output.size() < packet_size_ || publish(own.output)) {
            own.output.push_back(child);
          } else {
            tracer.overflow(child);
          }
        });
      }
      return StepResult::more;
    });
  }

  [[nodiscard]] bool has_stealable_work() const override { return !pool_.empty(); }

  [[nodiscard]] std::vector<MarkerFigure> figures() const override {
    double drawn = 0;
    for (const Hands& hands : hands_) drawn += static_cast<double>(hands.drawn);
    return {{"packets_drawn", drawn}};
  }

 private:
  struct alignas(cache_line_bytes) Hands {
    ReferenceBuffer input;
    ReferenceBuffer output;
    std::size_t drawn = 0;  // packets from the pool
  };

  /// A worker's own output comes before the pool, which keeps the pool small and a list out of it.
  bool next_input(const MarkWorker& worker, Hands& own) {
    if (take_from_inbox(worker, packet_size_, [&](Reference reference) { own.input.push_back(reference); }) > 0)
      return true;
    std::swap(own.input, own.output);
    if (own.input.empty() && pool_.pop(own.input)) ++own.drawn;
    return !own.input.empty();
  }

  /// Returns false if the pool is full.
  [[gnu::noinline]] bool publish(ReferenceBuffer& packet) {
    if (pool_.size() >= pool_limit_) return false;
    pool_.push(std::exchange(packet, {}));
    packet.reserve(packet_size_);
    return true;
  }

  /// An idle worker does not wait for a packet to fill.
  void share(Hands& own) {
    ReferenceBuffer& fuller = own.input.size() > own.output.size() ? own.input : own.output;
    const auto half = fuller.begin() + static_cast<std::ptrdiff_t>(fuller.size() / 2);
    pool_.push({fuller.begin(), half});
    fuller.erase(fuller.begin(), half);
  }

  std::size_t packet_size_;
  std::size_t lookahead_;
  std::size_t pool_limit_;
  std::vector<Hands> hands_;
  alignas(cache_line_bytes) BufferQueue pool_;
};

}  // namespace

constinit const MarkerEntry packets_marker{"packets", "work packets exchanged through Boost.Lockfree",
                                           make_marker<PacketsMarker>, packets_parameters};

}  // namespace g1
