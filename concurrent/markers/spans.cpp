// Go's Green Tea batching, for regions of mixed sizes.
//
// The queue holds spans of the heap instead of objects. A reference sets a bit in a second bitmap, `seen`, and queues
// the span in which its object starts, unless that is queued already. The queue is FIFO, so bits pile up while a span
// waits, and one visit then scans its seen and unmarked objects in address order. Go's spans hold objects of one size;
// here the bitmaps have a bit for each granule, and sizes come from headers.
//
// A finder sets the bit and then reads the span's state. A visitor resets the state and then reads the bits. All four
// accesses are sequentially consistent, so either the visitor sees the bit, or the finder queues the span again.
// No span is in a queue twice at once, so the queues cannot overflow.
#include "concurrent/mark_stacks.h"
#include "concurrent/markers/markers.h"

namespace g1 {
namespace {

constexpr std::array spans_parameters{MarkerParameter{"span_bytes", "size of a span", 32 * kb, kb, 64 * kb, true}};

class SpansMarker final : public Marker {
 public:
  explicit SpansMarker(const MarkerSetup& setup)
      : span_shift_{static_cast<unsigned>(
            std::countr_zero(setup.memory.geometry.granules_in(setup.options.at("span_bytes"))))},
        seen_{setup.memory.granules(), {.huge = true}},
        states_{setup.memory.granules() >> span_shift_},
        fronts_{setup.limits},
        visitors_(setup.limits.workers) {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    Visitor& own = visitors_[worker.index];
    WorkStack<Reference>& front = fronts_.of(worker);
    // Arrays come first, since the more is seen before a visit, the better.
    const bool from_array = worker.inbox.empty() && worker.take_array_slice();
    if (front.empty()) turn_over(own.back, front);
    const std::size_t others = own.back.size() + own.claimed.capacity() + own.noted.capacity();
    if (!fronts_.balance(worker, !worker.inbox.empty() || !own.back.empty(), others * sizeof(Reference)))
      return StepResult::idle;
    worker.with_tracer([&](auto tracer) {
      take_from_inbox(worker, from_array ? worker.inbox.size() : budget, [&](Reference reference) {
        if (tracer.is_traced(reference)) note(own, reference);
      });
      find_noted<decltype(tracer)::sharing>(own);
      if (from_array) return;
      while (budget > 0 && !(front.empty() && own.back.empty()))
        budget -= std::min(budget, visit_some(tracer, own, front, budget));
    });
    return StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return fronts_.has_offers(); }

  [[nodiscard]] std::vector<MarkerFigure> figures() const override {
    double visits = 0;
    double objects = 0;
    for (const Visitor& visitor : visitors_) {
      visits += static_cast<double>(visitor.visits);
      objects += static_cast<double>(visitor.scanned);
    }
    return {{"objects_per_visit", objects / std::max(visits, 1.0)}};
  }

 private:
  enum class State : std::uint8_t { idle, one_seen, many_seen };

  /// A worker's FIFO is two stacks: spans enter at `back` and leave from its stack in `fronts_`, where thieves find
  /// them. A span stands there as the first object that was seen in it.
  struct alignas(cache_line_bytes) Visitor {
    WorkStack<Reference> back;
    ReferenceBuffer claimed;
    ReferenceBuffer noted;
    std::size_t visits = 0;
    std::size_t scanned = 0;
  };

  static void turn_over(WorkStack<Reference>& back, WorkStack<Reference>& front) {
    front.reserve(back.size());
    while (!back.empty()) front.push(back.pop());
  }

  /// Visits enough spans at once for their cache misses to overlap. Returns the work done.
  template <class Tracer>
  std::size_t visit_some(Tracer tracer, Visitor& own, WorkStack<Reference>& front, std::size_t budget) {
    if (front.empty()) turn_over(own.back, front);
    std::size_t visits = 0;
    for (; !front.empty() && visits + own.claimed.size() < std::min<std::size_t>(budget, 128); ++visits) {
      claim_seen(tracer, own, front.pop());
    }
    for (std::size_t next = 0; next < own.claimed.size(); ++next) {
      const Reference object = own.claimed[next];
      tracer.scan(tracer.open(object), [&](Reference child) {
        // While the budget lasts, a child in its parent's span joins this visit instead of waiting for another.
        if ((raw(child) ^ raw(object)) >> span_shift_ != 0 || next >= budget) {
          note(own, child);
        } else if (tracer.claim(child)) {
          tracer.prefetch_object(child);
          own.claimed.push_back(child);
        }
      });
    }
    find_noted<Tracer::sharing>(own);
    const std::size_t work = std::max(visits, own.claimed.size());
    own.visits += visits;
    own.scanned += own.claimed.size();
    own.claimed.clear();
    return work;
  }

  template <class Tracer>
  void claim_seen(Tracer tracer, Visitor& own, Reference first) {
    const auto add = [&](Reference object) {
      tracer.prefetch_object(object);
      own.claimed.push_back(object);
    };
    if (change_state<Tracer::sharing>(first, [](State) { return State::idle; }) == State::one_seen) {
      if (tracer.is_traced(first) && tracer.claim(first)) add(first);
      return;
    }
    const std::size_t words = (std::size_t{1} << span_shift_) / BitmapView::word_bits;
    const std::size_t begin = (raw(first) >> span_shift_) * words;
    for (std::size_t word = begin; word < begin + words; ++word) {
      for_each_bit(word, tracer.claim_word(word, seen_.word(word, std::memory_order_seq_cst)), add);
    }
  }

  void note(Visitor& own, Reference reference) const {
    seen_.prefetch(raw(reference));
    own.noted.push_back(reference);
  }

  template <Sharing Mode>
  void find_noted(Visitor& own) {
    const auto raise = [](State state) { return state == State::idle ? State::one_seen : State::many_seen; };
    own.back.reserve(own.noted.size());
    for (const Reference reference : own.noted) {
      if (seen_.claim<Mode>(raw(reference), std::memory_order_seq_cst) &&
          change_state<Mode>(reference, raise) == State::idle)
        own.back.push(reference);
    }
    own.noted.clear();
  }

  /// Replaces the state of the span of `object` with `next(state)`, and returns what it was.
  template <Sharing Mode, class Next>
  State change_state(Reference object, Next next) {
    State& state = states_.as<State>()[raw(object) >> span_shift_];
    State before = atomic_load(state, Mode == Sharing::alone ? std::memory_order_relaxed : std::memory_order_seq_cst);
    if constexpr (Mode == Sharing::alone) {
      atomic_store(state, next(before));
    } else {
      // Many spans share a cache line, so a state that stays is not written.
      while (next(before) != before && !std::atomic_ref{state}.compare_exchange_weak(before, next(before))) {
      }
    }
    return before;
  }

  unsigned span_shift_;  // of granules
  Bitmap seen_;
  VirtualMemory states_;
  MarkStacks<> fronts_;
  std::vector<Visitor> visitors_;
};

}  // namespace

constinit const MarkerEntry spans_marker{"spans", "Go's Green Tea batching, for regions of mixed sizes",
                                         make_marker<SpansMarker>, spans_parameters};

}  // namespace g1
