#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bench/hprof/address_order.h"

namespace g1::hprof {

/// A run of field values, as a dump writes them.
struct Fields {
  std::vector<std::uint32_t> reference_offsets;
  std::uint32_t primitive_bytes = 0;
  std::uint32_t dumped_bytes = 0;
};

/// The type of an object with these fields in our layout. Throws BadInput if there are too many.
Type instance_type(std::size_t references, std::size_t primitive_bytes);

/// The fields that each class declares.
class ClassTable {
 public:
  static constexpr std::size_t max_classes = 1'000'000;
  static constexpr std::size_t max_depth = 1000;
  static constexpr std::size_t max_field_bytes = std::size_t{1} << 20U;

  /// A class that is added again keeps its first description.
  void add(Id id, Id super, Fields declared);

  /// All the fields of an instance, with a superclass's references first, as in memory.
  /// Nothing if the class or one of its superclasses is unknown.
  [[nodiscard]] std::optional<Fields> instance_fields(Id id) const;

 private:
  struct Class {
    Id super;
    Fields declared;
  };

  std::unordered_map<Id, Class> classes_;
};

}  // namespace g1::hprof
