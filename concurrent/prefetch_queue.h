#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace g1 {

/// The FIFO behind a work stack. An item's memory is prefetched as it enters, and has arrived by the time it leaves,
/// so a walk of a random graph waits for many cache misses at once instead of one after another.
template <class T, std::size_t Capacity>
class PrefetchQueue {
  static_assert((Capacity & (Capacity - 1)) == 0);

 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Takes `item` in. If the queue held `depth` items already, replaces `item` with the oldest one and returns true.
  bool pass(T& item, std::size_t depth = Capacity) {
    if (size_ < depth) [[unlikely]] {
      push(item);
      return false;
    }
    const T oldest = items_[oldest_ % Capacity];
    items_[(oldest_++ + depth) % Capacity] = std::exchange(item, oldest);
    return true;
  }

  void push(T item) { items_[(oldest_ + size_++) % Capacity] = item; }

  T pop() {
    --size_;
    return items_[oldest_++ % Capacity];
  }

 private:
  std::array<T, Capacity> items_{};
  std::uint16_t oldest_ = 0;  // of a type that inner loops store nothing else of, so that it can stay in a register
  std::uint16_t size_ = 0;
};

}  // namespace g1
