#pragma once

#include <deque>
#include <vector>

#include "bench/hprof/address_order.h"
#include "bench/hprof/heap_dump.h"

namespace g1::hprof {

/// Objects in the file's order, which still name each other by id. Deques grow without copying.
struct UnlinkedHeap {
  std::vector<Type> types;
  std::deque<Id> ids;
  std::deque<ObjectGraph::Node> objects;
  std::deque<Id> slots;
  std::deque<Id> roots;
};

/// Orders the objects by address, and turns ids into positions.
HeapDump link(UnlinkedHeap heap);

}  // namespace g1::hprof
