#pragma once

#include <span>

#include "regions/virtual_memory.h"

namespace g1 {

/// A thread's scoped roots. Like the native stack it ends in a guard page, so a push tests nothing.
class RootStack {
 public:
  /// More than a native stack of 8 MB has frames for. Pages become resident only as they are used.
  static constexpr std::size_t capacity = 4 * mb;

  Address* push(Address object) {
    Address* cell = top_;
    top_ = cell + 1;
    *cell = object;
    return cell;
  }
  void pop(Address* cell) { top_ = cell; }

  [[nodiscard]] std::span<Address> cells() const { return {memory_.as<Address>(), top_}; }

 private:
  VirtualMemory memory_{capacity * sizeof(Address), {}, 64 * kb};
  Address* top_ = memory_.as<Address>();
};

}  // namespace g1
