#pragma once

#include <cstring>

#include "regions/object_model.h"

namespace g1 {

enum class Generation : std::uint8_t { young, old };

/// An object that is about to be allocated.
struct Blueprint {
  Header header;
  std::size_t bytes;
  std::uint32_t length = 0;  // of an array

  /// Makes any memory this object, but zeroes only the first `zeroed_bytes` of it.
  void format(Address object, std::size_t zeroed_bytes) const {
    std::memset(object, 0, zeroed_bytes);
    if (length != 0) set_array_length(object, length);
    header.store(object);
  }
};

}  // namespace g1
