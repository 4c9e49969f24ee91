#include "bench/mark/reference_trace.h"

#include <algorithm>

namespace g1 {

ReferenceTrace reference_trace(const ObjectGraph& graph, std::size_t object_alignment) {
  const std::vector<std::size_t> first_slots = graph.first_slots();
  ReferenceTrace trace;
  trace.reachable.resize(graph.objects.size());
  std::vector<ObjectGraph::Index> queue;
  queue.reserve(graph.objects.size());
  trace.found_after.reserve(graph.objects.size());
  const auto find = [&](ObjectGraph::Index object) {
    if (object == ObjectGraph::null || trace.reachable[object]) return;
    trace.reachable[object] = true;
    queue.push_back(object);
  };

  for (const ObjectGraph::Index root : graph.roots) find(root);
  for (; trace.objects < queue.size(); ++trace.objects) {
    trace.found_after.push_back(static_cast<ObjectGraph::Index>(queue.size()));
    const std::size_t object = queue[trace.objects];
    for (std::size_t slot = first_slots[object]; slot < first_slots[object + 1]; ++slot) find(graph.slots[slot]);
  }

  // In the graph's order, which spares the search a cache miss for each object.
  for (std::size_t object = 0; object < graph.objects.size(); ++object) {
    if (!trace.reachable[object]) continue;
    trace.bytes += graph.bytes(graph.objects[object], object_alignment);
    for (std::size_t slot = first_slots[object]; slot < first_slots[object + 1]; ++slot) {
      trace.edges += graph.slots[slot] != ObjectGraph::null ? 1 : 0;
    }
  }
  return trace;
}

// The FIFO's order is the same for any number of workers, so one search serves them all and a tick takes one step.
double trace_utilisation(const ReferenceTrace& trace, std::size_t workers) {
  std::size_t ticks = 0;
  for (std::size_t scanned = 0; scanned < trace.objects; ++ticks) {
    scanned = std::min<std::size_t>(scanned + workers, trace.found_after[scanned]);
  }
  return ticks == 0 ? 0 : static_cast<double>(trace.objects) / static_cast<double>(ticks * workers);
}

}  // namespace g1
