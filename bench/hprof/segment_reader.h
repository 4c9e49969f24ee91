#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "bench/hprof/class_table.h"
#include "bench/hprof/dump_stream.h"
#include "bench/hprof/unlinked_heap.h"

namespace g1::hprof {

/// Reads the roots, classes and objects in a dump's segments of heap data.
class SegmentReader {
 public:
  SegmentReader(DumpStream& stream, std::size_t id_bytes, ClassTable& classes);

  void read_segment(std::uint32_t bytes);

  /// The first class that an instance needed before it was described. That instance and later ones were skipped.
  [[nodiscard]] std::optional<Id> missing_class() const { return missing_class_; }

  UnlinkedHeap take_heap() { return std::move(heap_); }

 private:
  struct InstanceLayout {
    std::uint32_t type;
    Fields fields;
  };

  void read_entry();
  void read_root(std::size_t trailing_bytes);
  void read_class();
  Fields read_declared_fields();
  void read_instance();
  void read_reference_array();
  void read_primitive_array();

  const InstanceLayout* layout_of(Id class_id);
  std::uint32_t add_type(const Type& type);
  void add_object(Id id, ObjectGraph::Node object);

  Id read_id() { return id_at(stream_.take(id_bytes_)); }
  [[nodiscard]] Id id_at(const char* bytes) const {
    return id_bytes_ == 8 ? big_endian<std::uint64_t>(bytes) : big_endian<std::uint32_t>(bytes);
  }
  std::uint32_t read_array_length();
  [[nodiscard]] std::uint32_t primitive_bytes(std::uint8_t value_type) const;
  void expect_in_segment(std::uint64_t bytes) const;
  [[noreturn]] void corrupt(std::string_view cause) const;

  DumpStream& stream_;
  std::size_t id_bytes_;
  ClassTable& classes_;
  std::uint64_t segment_end_ = 0;
  std::uint64_t entry_start_ = 0;
  std::unordered_set<Id> class_objects_;
  std::unordered_map<Id, InstanceLayout> layouts_;
  std::optional<Id> missing_class_;
  UnlinkedHeap heap_;
};

}  // namespace g1::hprof
