#pragma once

#include "regions/allocation_buffer.h"
#include "regions/types.h"

namespace g1 {

/// A mutator's thread-local allocation buffers (TLABs).
///
/// Large arrays of numbers have one to themselves, which is zeroed past the cache: three times as fast as through it.
/// The other objects then lie densely, so that both the program and the next pause miss the cache less.
struct Tlabs {
  static constexpr bool is_bulk(const Type& type, std::size_t length) {
    return type.kind == TypeKind::primitive_array && type.fixed_bytes + (length << type.element_shift) >= 256;
  }

  GrowingBuffer objects;  // each is zeroed as it is made
  GrowingBuffer bulk;     // zeroed up to its limit
};

}  // namespace g1
