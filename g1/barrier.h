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
    if (thread_.tlab.end != fresh_.end) set_fresh({});
  }

  /// Names the thread's TLAB. Its objects are young, and newer than any snapshot, so stores into them need nothing.
  void set_fresh(Extent tlab) {
    fresh_ = tlab;
    fresh_bytes_ = tlab.bytes();
  }

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  /// The hook that every reference store passes. `overwritten()` gives the old value, and `write()` makes the store.
  /// No safepoint comes between the parts, so their order does not matter to the collector.
  template <class Overwritten, class Write>
  void on_store(Slot& slot, Reference value, Overwritten overwritten, Write write) {
    if (reinterpret_cast<std::uintptr_t>(&slot) - reinterpret_cast<std::uintptr_t>(fresh_.begin) < fresh_bytes_) {
      write();
      return;
    }
    if (mode_ != BarrierMode::cards) [[unlikely]] {
      if (const Reference old = overwritten(); old != Reference::null) log(old);
    }
    write();
    const Card card = card_needed(geometry_, tags_, slot, value);
    if (card != Card::clean && (*cards_)[geometry_.card_of(&slot)] == Card::clean) mark(slot, card);
  }

  void store(Slot& slot, Reference value, std::memory_order order = std::memory_order_relaxed) {
    on_store(slot, value, [&] { return slot.load(); }, [&] { slot.store(value, order); });
  }

  /// For a store that an atomic operation has already made.
  void stored(Slot& slot, Reference old, Reference value) {
    on_store(slot, value, [&] { return old; }, [] {});
  }

 private:
  void log(Reference overwritten);
  void mark(const Slot& slot, Card card);

  Extent fresh_;
  std::size_t fresh_bytes_ = 0;
  Geometry geometry_;
  BarrierMode mode_ = BarrierMode::cards;
  const RegionTags& tags_;
  CardTable* cards_ = nullptr;
  ThreadState& thread_;
  SatbQueue& satb_;
  Refinement& refinement_;
  std::size_t report_every_;
};

}  // namespace g1
