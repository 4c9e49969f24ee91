#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

namespace g1 {

/// A worker's private stack. Room is made once for a batch of pushes, so that a push is one store.
template <class T>
class WorkStack {
 public:
  [[nodiscard]] bool empty() const { return top_ == items_.get(); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(top_ - items_.get()); }
  [[nodiscard]] std::size_t room() const { return static_cast<std::size_t>(end_ - top_); }

  void reserve(std::size_t pushes) {
    if (room() < pushes) [[unlikely]] {
      *this = grown(std::move(*this), pushes);
    }
  }

  void push(T item) { *top_++ = item; }
  [[nodiscard]] T top() const { return top_[-1]; }
  T pop() { return *--top_; }

  /// Removes `count` items, at most half of all, and passes them to `take`. They are every other one of the oldest:
  /// in a depth-first walk those lead to the most work, and both sides keep a like share of it.
  template <class Take>
  void split(std::size_t count, Take take) {
    T* const items = items_.get();
    for (std::size_t i = 0; i < count; ++i) {
      take(items[2 * i]);
      items[i] = items[(2 * i) + 1];
    }
    const std::size_t moved = std::min(count, size() - (2 * count));
    std::copy(top_ - moved, top_, items + count);
    top_ -= count;
  }

 private:
  // By value, so that a stack in a local variable never has its address taken and can live in registers.
  [[gnu::noinline]] static WorkStack grown(WorkStack old, std::size_t pushes) {
    const std::size_t capacity = std::max({2 * (old.size() + old.room()), old.size() + pushes, std::size_t{4096}});
    WorkStack larger;
    larger.items_ = std::make_unique_for_overwrite<T[]>(capacity);
    larger.top_ = std::copy(old.items_.get(), old.top_, larger.items_.get());
    larger.end_ = larger.items_.get() + capacity;
    return larger;
  }

  std::unique_ptr<T[]> items_;
  T* top_ = nullptr;
  T* end_ = nullptr;
};

}  // namespace g1
