#pragma once

#include <vector>

#include "bench/mark/object_graph.h"

namespace g1 {

/// What a plain breadth-first search of a graph finds. It shares no code with the markers, which are checked against
/// it.
struct ReferenceTrace {
  std::vector<bool> reachable;  // by index
  std::size_t objects = 0;
  std::size_t edges = 0;  // references from reachable objects, other than null
  std::size_t bytes = 0;
  /// At position k: how many objects had been found when k had been scanned.
  std::vector<ObjectGraph::Index> found_after;
};

ReferenceTrace reference_trace(const ObjectGraph& graph, std::size_t object_alignment = 8);

/// A model (Barabash and Petrank, ISMM 2010): in each tick, every one of `workers` takes an object from one shared FIFO
/// if there is one, and queues its unseen children. Returns the share of their ticks in which they had an object.
double trace_utilisation(const ReferenceTrace& trace, std::size_t workers);

}  // namespace g1
