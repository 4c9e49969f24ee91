#pragma once

#include <algorithm>
#include <vector>

#include "concurrent/deque.h"
#include "concurrent/work_stack.h"

namespace g1 {

/// A deque for each worker, through which private stacks share their work.
///
/// A deque operation costs several times a push on a private stack, so items go there only when somebody is idle, or
/// there are so many that an offer can wait for the next thief at no cost worth the name.
template <class T>
class Stealing {
 public:
  explicit Stealing(unsigned workers) : deques_(workers) {}

  /// Offers up to half of `stack`, unless an earlier offer is still there. The limit is high enough to keep a thief
  /// busy until the owner next looks up from its work.
  void offer(unsigned worker, WorkStack<T>& stack, bool someone_is_idle) {
    auto& own = deques_[worker];
    if ((!someone_is_idle && stack.size() < capacity / 2) || own.size() > 0) return;
    stack.split(std::min(stack.size() / 2, capacity / 2), [&](T item) { own.push(item); });
  }

  /// Takes back what nobody stole, or else steals half of another worker's offer. Returns the number stolen.
  /// If `stack` is still empty afterwards, so is this worker's deque.
  std::size_t refill(unsigned worker, WorkStack<T>& stack) {
    stack.reserve(capacity);
    auto& own = deques_[worker];
    for (std::size_t wanted = (own.size() + 1) / 2; wanted > 0; --wanted) {
      if (const auto item = own.pop()) stack.push(*item);
    }
    for (std::size_t step = 1; step < deques_.size() && stack.empty(); ++step) {
      auto& victim = deques_[(worker + step) % deques_.size()];
      for (std::size_t wanted = (victim.size() + 1) / 2; wanted > 0; --wanted) {
        if (const auto item = victim.steal()) stack.push(*item);
      }
      if (!stack.empty()) return stack.size();
    }
    return 0;
  }

  [[nodiscard]] bool has_offers() const {
    return std::ranges::any_of(deques_, [](const auto& deque) { return deque.size() > 0; });
  }

 private:
  static constexpr std::size_t capacity = 2048;

  struct Offer : Deque<T> {
    Offer() : Deque<T>{capacity} {}
  };

  std::vector<Offer> deques_;
};

}  // namespace g1
