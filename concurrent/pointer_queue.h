#pragma once

#include <memory>

namespace g1 {

/// Boost.Lockfree's queue, in a file of its own because ThreadSanitizer must not instrument it: it reads recycled nodes
/// and then discards what it read, which the sanitizer reports. Users order their own data (see BufferQueue).
class PointerQueue {
 public:
  PointerQueue();
  ~PointerQueue();
  PointerQueue(const PointerQueue&) = delete;
  PointerQueue& operator=(const PointerQueue&) = delete;

  void push(void* pointer);
  /// Null if it is empty.
  void* pop();

 private:
  struct Queue;
  std::unique_ptr<Queue> queue_;
};

}  // namespace g1
