#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace g1 {

/// The FIFO behind a work stack. An item's memory is prefetched as it enters, and has arrived by the time it leaves,
/// so a walk of a random graph waits for many cache misses at once instead of one after another.
template <class T, std::size_t Depth>
class PrefetchQueue {
  static_assert((Depth & (Depth - 1)) == 0);

 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// Takes `item` in. If the queue was full, replaces `item` with the oldest one and returns true.
  bool pass(T& item) {
    if (size_ < Depth) [[unlikely]] {
      items_[(oldest_ + size_++) % Depth] = item;
      return false;
    }
    std::swap(item, items_[oldest_++ % Depth]);
    return true;
  }

  T pop() {
    --size_;
    return items_[oldest_++ % Depth];
  }

 private:
  std::array<T, Depth> items_{};
  std::uint16_t oldest_ = 0;  // of a type that inner loops store nothing else of, so that it can stay in a register
  std::uint16_t size_ = 0;
};

}  // namespace g1
