#pragma once

#include <cstdint>

#include "regions/address.h"

namespace g1 {

/// A run of fewer than 65,536 slots in one word, so that it can travel on a Deque.
class PackedSlots {
 public:
  PackedSlots() = default;
  explicit PackedSlots(Slots slots)
      : bits_{reinterpret_cast<std::uintptr_t>(slots.data()) | (slots.size() << length_shift)} {}

  [[nodiscard]] Slots slots() const {
    return {reinterpret_cast<Slot*>(bits_ & ((1ULL << length_shift) - 1)), bits_ >> length_shift};
  }

 private:
  static constexpr unsigned length_shift = 48;  // above any user-space address
  std::uintptr_t bits_;
};

}  // namespace g1
