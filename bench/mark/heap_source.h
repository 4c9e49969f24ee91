// From what a command line calls a heap to its graph.
#pragma once

#include <optional>
#include <string>

#include "bench/mark/object_graph.h"
#include "g1/options/settings.h"

namespace g1 {

struct HeapSource {
  std::string name;  // of a shape, a workload or a file
  std::optional<std::uint64_t> size;
  std::optional<std::uint64_t> ops;
  std::uint64_t seed = 1;
};

struct SourcedGraph {
  ObjectGraph graph;
  std::size_t dangling_references = 0;
};

/// Without a size, a shape or a workload outgrows `cache_bytes`. Throws BadInput, also if the machine could not hold
/// the frozen heap, and whatever a workload throws.
SourcedGraph make_graph(const HeapSource& source, const Settings& settings, std::size_t cache_bytes);

}  // namespace g1
