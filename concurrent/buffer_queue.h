#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "concurrent/jitter.h"
#include "concurrent/pointer_queue.h"
#include "regions/address.h"

namespace g1 {

using ReferenceBuffer = std::vector<Reference>;

/// Carries whole buffers of references from any thread to any other, without a lock.
class BufferQueue {
 public:
  BufferQueue() = default;
  ~BufferQueue() { clear(); }
  BufferQueue(const BufferQueue&) = delete;
  BufferQueue& operator=(const BufferQueue&) = delete;

  [[nodiscard]] std::size_t size() const { return count_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  void push(ReferenceBuffer buffer) {
    if (buffer.empty()) return;
    auto* parcel = new ReferenceBuffer{std::move(buffer)};
    count_.fetch_add(1, std::memory_order_release);
    Jitter::point();
    parcels_.push(parcel);
  }

  /// Replaces `buffer` with one from the queue, if there is one.
  bool pop(ReferenceBuffer& buffer) {
    if (empty()) return false;
    const std::unique_ptr<ReferenceBuffer> parcel{static_cast<ReferenceBuffer*>(parcels_.pop())};
    if (!parcel) return false;
    count_.fetch_sub(1, std::memory_order_acquire);
    buffer = std::move(*parcel);
    return true;
  }

  void clear() {
    for (ReferenceBuffer dropped; pop(dropped);) {
    }
  }

 private:
  PointerQueue parcels_;
  std::atomic<std::size_t> count_{0};
};

}  // namespace g1
