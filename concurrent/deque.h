#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>

#include "concurrent/jitter.h"
#include "regions/units.h"

namespace g1 {

/// Chase and Lev's work-stealing deque ("Dynamic Circular Work-Stealing Deque", SPAA 2005), of fixed capacity.
/// The owner pushes and pops at the bottom; thieves take from the top.
///
/// The owner lowers `bottom` and then reads `top`; a thief reads `top` and then `bottom`. Those accesses are
/// sequentially consistent, so the two cannot both miss each other and take the last item. Sequentially consistent
/// operations stand where fences would do, because ThreadSanitizer does not model fences.
template <class T>
class Deque {
 public:
  /// The capacity is rounded up to a power of two. Cells are not touched before their use, so a large one costs
  /// nothing.
  explicit Deque(std::size_t capacity)
      : capacity_{static_cast<std::int64_t>(std::bit_ceil(capacity))},
        cells_{std::make_unique_for_overwrite<T[]>(capacity_)} {}

  /// Exact for the owner while nobody steals, and otherwise a hint.
  [[nodiscard]] std::size_t size() const {
    const std::int64_t size = bottom_.load(std::memory_order_relaxed) - top_.load(std::memory_order_relaxed);
    return size > 0 ? static_cast<std::size_t>(size) : 0;
  }

  /// Returns false if it is full.
  bool push(T item) {
    const std::int64_t bottom = bottom_.load(std::memory_order_relaxed);
    // Acquire: the thief that freed this cell has finished reading it.
    if (bottom - top_.load(std::memory_order_acquire) >= capacity_) return false;
    cell(bottom).store(item, std::memory_order_relaxed);
    // Release: a thief that sees the item also sees the memory that it refers to.
    bottom_.store(bottom + 1, std::memory_order_release);
    return true;
  }

  std::optional<T> pop() {
    const std::int64_t bottom = bottom_.load(std::memory_order_relaxed) - 1;
    bottom_.store(bottom, std::memory_order_seq_cst);
    std::int64_t top = top_.load(std::memory_order_seq_cst);
    if (top < bottom) return cell(bottom).load(std::memory_order_relaxed);
    Jitter::point();
    // For the last item, the owner competes with thieves on their terms.
    const bool won = top == bottom && top_.compare_exchange_strong(top, top + 1, std::memory_order_seq_cst);
    bottom_.store(bottom + 1, std::memory_order_release);
    return won ? std::optional{cell(bottom).load(std::memory_order_relaxed)} : std::nullopt;
  }

  /// Returns nothing if it is empty, or if another thread took the item first.
  std::optional<T> steal() {
    std::int64_t top = top_.load(std::memory_order_seq_cst);
    if (top >= bottom_.load(std::memory_order_seq_cst)) return std::nullopt;
    // Read before claiming: afterwards the owner may reuse the cell.
    const T item = cell(top).load(std::memory_order_relaxed);
    Jitter::point();
    if (!top_.compare_exchange_strong(top, top + 1, std::memory_order_seq_cst)) return std::nullopt;
    return item;
  }

 private:
  std::atomic_ref<T> cell(std::int64_t position) { return std::atomic_ref{cells_[position & (capacity_ - 1)]}; }

  std::int64_t capacity_;
  std::unique_ptr<T[]> cells_;
  alignas(cache_line_bytes) std::atomic<std::int64_t> top_{0};
  alignas(cache_line_bytes) std::atomic<std::int64_t> bottom_{0};
};

}  // namespace g1
