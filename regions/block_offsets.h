#pragma once

#include <algorithm>
#include <atomic>

#include "regions/address.h"
#include "regions/virtual_memory.h"

namespace g1 {

/// For each card of an old region, the object that covers its first byte: where a walk of the card begins.
/// An entry is a whole reference, which costs 0.8% of the heap and finds any object in one load.
class BlockOffsets {
 public:
  BlockOffsets(const Geometry& geometry, std::size_t heap_bytes, PageOptions pages)
      : geometry_{geometry}, memory_{heap_bytes / card_bytes * sizeof(Slot), pages}, entries_{memory_.as<Slot>()} {}

  [[nodiscard]] const VirtualMemory& memory() const { return memory_; }

  /// Call it for every object and filler that is placed in an old region.
  void record(Address object, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(object);
    if (((start - 1) ^ (start + bytes - 1)) < card_bytes) [[likely]] {
      return;
    }
    const Reference reference = geometry_.encode(object);
    const std::uint32_t last = raw(geometry_.card_of(object + bytes - 1));
    for (std::uint32_t card = raw(geometry_.card_of(object + card_bytes - 1)); card <= last; ++card) {
      entries_[card].store(reference);
    }
  }

  [[nodiscard]] Address object_covering(CardIndex card) const {
    // Nothing covers the heap's first granule: the first object follows it.
    return geometry_.decode(std::max(entries_[raw(card)].load(), Reference{1}));
  }

  void prefetch(CardIndex card) const { __builtin_prefetch(entries_ + raw(card)); }

 private:
  Geometry geometry_;
  VirtualMemory memory_;
  Slot* entries_;
};

}  // namespace g1
