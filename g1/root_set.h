#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <vector>

#include "concurrent/buffer_queue.h"
#include "g1/root_stack.h"
#include "g1/tlabs.h"
#include "regions/card_table.h"

namespace g1 {

/// The part of a mutator that pauses work on.
struct ThreadState {
  Tlabs tlabs;
  RootStack roots;
  ReferenceBuffer satb_log;
  CardCounts unreported_cards;
  std::size_t position = 0;  // in the RootSet
};

/// The attached threads and the global roots. Threads come and go only while they are running, so never in a pause.
class RootSet {
 public:
  using GlobalCell = std::list<std::atomic<Address>>::iterator;

  void add(ThreadState& thread);
  void remove(ThreadState& thread);
  /// For pauses.
  [[nodiscard]] const std::vector<ThreadState*>& threads() const { return threads_; }

  [[nodiscard]] std::size_t peak_threads() const { return peak_threads_; }

  /// Any thread may call these at any time.
  GlobalCell add_global();
  void remove_global(GlobalCell cell);

  /// In a pause, workers claim the roots in parts.
  [[nodiscard]] std::size_t parts() const { return 1 + ceil_div(threads_.size(), threads_per_part); }

  /// Replaces each root of a part that is not null with `update(object)`.
  void update_part(std::size_t part, const std::function<Address(Address)>& update);
  void update_all(const std::function<Address(Address)>& update);

  /// The roots that are not null.
  ReferenceBuffer references(const Geometry& geometry);

 private:
  static constexpr std::size_t threads_per_part = 16;

  std::mutex mutex_;
  std::vector<ThreadState*> threads_;
  std::size_t peak_threads_ = 0;
  std::list<std::atomic<Address>> globals_;
};

}  // namespace g1
