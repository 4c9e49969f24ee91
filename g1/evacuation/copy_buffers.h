#pragma once

#include <array>

#include "g1/evacuation/copy_space.h"
#include "regions/allocation_buffer.h"
#include "regions/heap_memory.h"

namespace g1 {

/// One worker's promotion-local allocation buffers (PLABs): one for each destination and each Type::lane.
///
/// Lanes keep like objects together. Objects with references are then not diluted by arrays of numbers, so the program
/// dirties fewer cards and misses the cache less, and walks over the heap meet runs of one type.
class CopyBuffers {
 public:
  /// Most objects have up to three words after their header.
  static constexpr std::size_t small_bytes = 32;
  /// For larger objects without references. Their copies are streamed, so they share no line with others.
  static constexpr unsigned bulk_lane = Type::lanes;

  static unsigned lane_of(const Type& type, std::size_t bytes) {
    return bytes <= small_bytes || type.lane != Type::leaf_lane ? type.lane : bulk_lane;
  }

  /// `sizing` is for all the lanes of a destination together.
  CopyBuffers(HeapMemory& memory, CopySpace& space, std::array<BufferSizing, 2> sizing);

  AllocationBuffer& at(Destination destination, unsigned lane) { return lanes_[raw(destination)][lane]; }

  /// Room for exactly `bytes`, in a buffer or outside any. Null if the destination is full.
  Address allocate(Destination destination, unsigned lane, std::size_t bytes);

  /// Fills space that will not be used, such as that for an object which another worker has won.
  void discard(Destination destination, Extent gap);

  /// When all copying is over.
  void retire();

 private:
  std::array<std::array<GrowingBuffer, bulk_lane + 1>, 2> lanes_;
  HeapMemory& memory_;
  CopySpace& space_;
  std::array<BufferSizing, 2> sizing_;
};

}  // namespace g1
