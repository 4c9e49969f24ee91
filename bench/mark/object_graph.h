#pragma once

#include <cstdint>
#include <vector>

#include "regions/types.h"

namespace g1 {

/// A heap without its contents: the objects' types and sizes, their order in memory, and the references between them.
struct ObjectGraph {
  /// A position in `objects`.
  using Index = std::uint32_t;
  static constexpr Index null = ~Index{0};

  struct Node {
    std::uint32_t type;    // a position in `types`
    std::uint32_t length;  // of an array
  };

  std::vector<Type> types;
  std::vector<Node> objects;
  /// The targets of every reference slot, object by object.
  std::vector<Index> slots;
  std::vector<Index> roots;

  [[nodiscard]] std::size_t slot_count(Node object) const {
    const Type& type = types[object.type];
    return type.kind == TypeKind::reference_array ? object.length : type.reference_count;
  }

  [[nodiscard]] std::size_t bytes(Node object, std::size_t alignment) const {
    const Type& type = types[object.type];
    const std::size_t elements = type.kind == TypeKind::instance ? 0 : object.length;
    return align_up(type.fixed_bytes + (elements << type.element_shift), alignment);
  }

  /// Where each object's run of `slots` begins, and last where they all end.
  [[nodiscard]] std::vector<std::size_t> first_slots() const {
    std::vector<std::size_t> firsts{0};
    firsts.reserve(objects.size() + 1);
    for (const Node object : objects) firsts.push_back(firsts.back() + slot_count(object));
    return firsts;
  }
};

}  // namespace g1
