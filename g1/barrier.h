#pragma once

#include "g1/root_set.h"
#include "regions/card_table.h"

namespace g1 {

class Refinement;
class SatbQueue;

enum class BarrierMode : std::uint8_t { cards, cards_and_satb };

/// One thread's write barrier. It caches what changes only at safepoints and handshakes.
class Barrier {
 public:
  Barrier(const Geometry& geometry, const RegionTags& tags, ThreadState& thread, SatbQueue& satb,
          Refinement& refinement, std::size_t report_every)
      : geometry_{geometry},
        tags_{tags},
        thread_{thread},
        satb_{satb},
        refinement_{refinement},
        report_every_{report_every} {}

  void refresh(BarrierMode mode, CardTable& cards) {
    mode_ = mode;
    cards_ = &cards;
    card_view_ = cards.view();
  }

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  /// The hook that every reference store passes. No safepoint comes between its parts, so their order does not matter
  /// to the collector.
  void store(Slot& slot, Reference value, std::memory_order order = std::memory_order_relaxed) {
    before(slot);
    slot.store(value, order);
    after(slot, value);
  }

  /// The same for null, which needs no card.
  void clear(Slot& slot, std::memory_order order) {
    before(slot);
    slot.store(Reference::null, order);
  }

  /// For a store that an atomic operation has already made.
  void stored(Slot& slot, Reference old, Reference value) {
    if (mode_ != BarrierMode::cards) log(old);
    after(slot, value);
  }

 private:
  void before(Slot& slot) {
    if (mode_ != BarrierMode::cards) [[unlikely]] {
      log(slot.load());
    }
  }
  void after(const Slot& slot, Reference value) {
    // Most stores in a program's text fill in a new object. Leaving early there keeps its loops short enough for the
    // CPU to overlap the cache misses of one round with those of the next.
    if ((tags_[geometry_.region_of(&slot)] & Tag::young) != 0) return;
    if (may_need_mark(0, tags_[geometry_.region_of(value)], card_view_[&slot])) [[unlikely]] {
      mark(slot, value);
    }
  }

  void log(Reference overwritten);
  void mark(const Slot& slot, Reference value);

  Geometry geometry_;
  BarrierMode mode_ = BarrierMode::cards;
  const RegionTags& tags_;
  CardView card_view_;
  CardTable* cards_ = nullptr;
  ThreadState& thread_;
  SatbQueue& satb_;
  Refinement& refinement_;
  std::size_t report_every_;
};

}  // namespace g1
