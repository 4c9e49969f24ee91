#pragma once

#include <vector>

#include "concurrent/marker.h"
#include "concurrent/stealing.h"

namespace g1 {

/// A private stack for each worker of a marker, with work stealing between them.
template <class T = Reference>
class MarkStacks {
 public:
  explicit MarkStacks(const MarkerLimits& limits)
      : limit_{limits.stack_entries}, stacks_(limits.workers), stealing_{limits.workers} {}

  WorkStack<T>& of(const MarkWorker& worker) { return stacks_[worker.index].stack; }

  /// How many items a stack should hold at most.
  [[nodiscard]] std::size_t limit() const { return limit_; }

  /// Call it once in each step, with whether the worker is `busy` with work that is not on its stack. It steals for a
  /// worker that has nothing, and otherwise offers to those that want some. Returns false if the worker is idle.
  /// `other_bytes` are those of the worker's other queues, for the reports.
  bool balance(const MarkWorker& worker, bool busy, std::size_t other_bytes = 0) {
    WorkStack<T>& stack = of(worker);
    if (!busy && stack.empty()) worker.tally.steals += stealing_.refill(worker.index, stack);
    worker.tally.note_queued((stack.size() * sizeof(T)) + other_bytes);
    if (worker.sharing == Sharing::shared) stealing_.offer(worker.index, stack, worker.someone_is_idle);
    return busy || !stack.empty();
  }

  [[nodiscard]] bool has_offers() const { return stealing_.has_offers(); }

 private:
  struct alignas(cache_line_bytes) Padded {
    WorkStack<T> stack;
  };

  std::size_t limit_;
  std::vector<Padded> stacks_;
  Stealing<T> stealing_;
};

/// Calls `take(reference)` for up to `count` references from a worker's inbox, and returns for how many.
template <class Take>
std::size_t take_from_inbox(const MarkWorker& worker, std::size_t count, Take take) {
  count = std::min(count, worker.inbox.size());
  for (const Reference reference : std::span{worker.inbox}.last(count)) take(reference);
  worker.inbox.resize(worker.inbox.size() - count);
  return count;
}

}  // namespace g1
