#pragma once

#include <cstddef>
#include <filesystem>

#include "bench/mark/object_graph.h"

namespace g1 {

/// The shape of a Java heap. docs/dumps.md says what is kept.
struct HeapDump {
  ObjectGraph graph;
  /// References and roots whose target is not in the dump. The graph has null for the first and omits the second.
  std::size_t dangling_references = 0;
  /// After decompression.
  std::size_t file_bytes = 0;
};

/// Reads an HPROF file, plain or gzip. Throws BadInput, naming the file and the cause.
HeapDump read_heap_dump(const std::filesystem::path& path);

}  // namespace g1
