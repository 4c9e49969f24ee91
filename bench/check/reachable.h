#pragma once

#include <string>
#include <vector>

#include "concurrent/buffer_queue.h"
#include "regions/heap_memory.h"

namespace g1 {

/// The objects that some roots reach at one moment, each with a shortest path. It shares no code with a marker.
class Reachable {
 public:
  Reachable(const HeapMemory& memory, const ReferenceBuffer& roots);

  /// Nearest first.
  [[nodiscard]] const ReferenceBuffer& objects() const { return objects_; }
  [[nodiscard]] bool contains(Reference object) const { return seen_.test(raw(object)); }

  /// From a root to one of the objects, with the middle of a long path left out.
  [[nodiscard]] std::string path_to(Reference object) const;

 private:
  static constexpr std::uint32_t from_root = ~std::uint32_t{0};

  struct Edge {
    std::uint32_t holder;  // a position in `objects_`, or `from_root`
    std::uint32_t slot;
  };

  Geometry geometry_;
  Bitmap seen_;
  ReferenceBuffer objects_;
  std::vector<Edge> reached_by_;
};

/// An object's offset in the heap, as the verifier gives it.
std::string offset_text(const Geometry& geometry, Reference object);

}  // namespace g1
