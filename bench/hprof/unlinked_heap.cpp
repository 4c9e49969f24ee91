#include "bench/hprof/unlinked_heap.h"

#include <algorithm>
#include <utility>

namespace g1::hprof {

HeapDump link(UnlinkedHeap heap) {
  const AddressOrder order{heap.ids};
  HeapDump dump;
  ObjectGraph& graph = dump.graph;
  graph.types = std::move(heap.types);

  graph.objects.resize(heap.objects.size());
  auto object = heap.objects.begin();
  for (Id& id : heap.ids) {
    id = order.rank(id);
    graph.objects[id] = *object++;
  }
  const std::deque<Id> ranks = std::move(heap.ids);

  const std::vector<std::size_t> first_slots = graph.first_slots();

  const auto resolve = [&](Id id) {
    if (id == 0) return ObjectGraph::null;
    const ObjectGraph::Index target = order.rank(id);
    if (target == ObjectGraph::null) ++dump.dangling_references;
    return target;
  };

  graph.slots.resize(heap.slots.size());
  auto target = heap.slots.begin();
  for (const std::size_t rank : ranks) {
    for (std::size_t slot = first_slots[rank]; slot < first_slots[rank + 1]; ++slot) {
      graph.slots[slot] = resolve(*target++);
    }
  }

  for (const Id id : heap.roots) {
    if (const ObjectGraph::Index root = resolve(id); root != ObjectGraph::null) graph.roots.push_back(root);
  }
  std::ranges::sort(graph.roots);
  graph.roots.erase(std::ranges::unique(graph.roots).begin(), graph.roots.end());
  return dump;
}

}  // namespace g1::hprof
