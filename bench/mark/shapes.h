// Synthetic heaps, in the order in which a program would allocate them. Every object is reachable.
#pragma once

#include <span>
#include <string_view>

#include "bench/mark/object_graph.h"

namespace g1 {

/// The size of the shapes' objects, the array aside: a header, two references and eight bytes of data.
inline constexpr std::size_t shape_object_bytes = 24;

struct HeapShape {
  std::string_view name;
  std::string_view summary;
  /// `objects` is at least 1.
  ObjectGraph (*make)(ObjectGraph::Index objects, std::uint64_t seed);
};

std::span<const HeapShape> heap_shapes();

/// The same graph, with its objects in a random order.
ObjectGraph shuffled(const ObjectGraph& graph, std::uint64_t seed);

}  // namespace g1
