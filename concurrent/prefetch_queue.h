#pragma once

#include <array>
#include <cstddef>

namespace g1 {

/// The FIFO behind a work stack. An item's memory is prefetched as it enters, and has arrived by the time it leaves,
/// so a walk of a random graph waits for many cache misses at once instead of one after another.
template <class T, std::size_t Depth>
class PrefetchQueue {
  static_assert((Depth & (Depth - 1)) == 0);

 public:
  [[nodiscard]] bool empty() const { return head_ == tail_; }
  [[nodiscard]] bool full() const { return tail_ - head_ == Depth; }

  void push(T item) { items_[tail_++ % Depth] = item; }
  T pop() { return items_[head_++ % Depth]; }

 private:
  std::array<T, Depth> items_{};
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};

}  // namespace g1
