#pragma once

#include <string_view>

#include "bench/mark/object_graph.h"

namespace g1 {

/// What would make a graph unsafe to build in a heap. Empty if nothing.
inline std::string_view graph_fault(const ObjectGraph& graph) {
  for (const Type& type : graph.types) {
    if (type.fixed_bytes < header_bytes) return "a type is smaller than a header";
    if (type.first_reference_offset + type.reference_count * sizeof(Slot) > type.fixed_bytes) {
      return "a type's references lie outside it";
    }
  }
  std::size_t slots = 0;
  for (const ObjectGraph::Node object : graph.objects) {
    if (object.type >= graph.types.size()) return "an object has no type";
    slots += graph.slot_count(object);
  }
  if (slots != graph.slots.size()) return "the slots do not match the objects";
  for (const ObjectGraph::Index target : graph.slots) {
    if (target != ObjectGraph::null && target >= graph.objects.size()) return "a slot names no object";
  }
  for (const ObjectGraph::Index root : graph.roots) {
    if (root >= graph.objects.size()) return "a root names no object";
  }
  return {};
}

}  // namespace g1
