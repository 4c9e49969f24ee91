#include "concurrent/pointer_queue.h"

#include <boost/lockfree/queue.hpp>

#include "regions/check.h"

namespace g1 {

struct PointerQueue::Queue {
  boost::lockfree::queue<void*> pointers{64};
};

PointerQueue::PointerQueue() : queue_{std::make_unique<Queue>()} {}

PointerQueue::~PointerQueue() = default;

void PointerQueue::push(void* pointer) { require(queue_->pointers.push(pointer), "a queue node can be allocated"); }

void* PointerQueue::pop() {
  void* pointer = nullptr;
  return queue_->pointers.pop(pointer) ? pointer : nullptr;
}

}  // namespace g1
