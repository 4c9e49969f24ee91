#pragma once

#include <vector>

#include "bench/mark/object_graph.h"
#include "concurrent/buffer_queue.h"
#include "concurrent/snapshot.h"

namespace g1 {

/// An ObjectGraph built in place in old and humongous regions, at ascending addresses, and ready to be marked.
/// It has no collector, so nothing ever moves it.
class FrozenHeap {
 public:
  /// The heap's and the regions' sizes in `least` grow as far as the graph needs. Throws BadInput if no heap holds it.
  explicit FrozenHeap(const ObjectGraph& graph, const HeapLayout& least = {});

  [[nodiscard]] HeapMemory& memory() { return memory_; }
  [[nodiscard]] const HeapMemory& memory() const { return memory_; }
  /// It covers every object of the graph.
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  /// Those that are not null.
  [[nodiscard]] const ReferenceBuffer& roots() const { return roots_; }

  [[nodiscard]] Reference reference_of(ObjectGraph::Index object) const {
    return object == ObjectGraph::null ? Reference::null : references_[object];
  }
  /// Null unless an object starts there.
  [[nodiscard]] ObjectGraph::Index index_of(Reference reference) const;

  /// Makes way for another marking.
  void clear_marks();

 private:
  struct Plan {
    HeapLayout layout;
    std::vector<Reference> references;
  };

  static Plan plan(const ObjectGraph& graph, HeapLayout least);
  FrozenHeap(const ObjectGraph& graph, Plan plan);

  void occupy(Address object, std::size_t bytes);

  HeapMemory memory_;
  Snapshot snapshot_;
  std::vector<Reference> references_;
  ReferenceBuffer roots_;
};

}  // namespace g1
