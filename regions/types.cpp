#include "regions/types.h"

#include "regions/check.h"

namespace g1 {
namespace {

/// One for objects without references, one for arrays of them, and the rest by size.
std::uint8_t lane_of(const Type& type) {
  if (type.kind == TypeKind::reference_array) return 1;
  if (type.reference_count == 0) return Type::leaf_lane;
  return static_cast<std::uint8_t>(2 + (type.fixed_bytes / 8 % (Type::lanes - 2)));
}

}  // namespace

TypeTable::TypeTable() {
  const Type words = Type::array(TypeKind::primitive_array, sizeof(Slot));
  add(Type{.fixed_bytes = header_bytes});  // word_filler_type
  add(words);                              // array_filler_type
  add(words);                              // unfinished_array_type
}

TypeTable& TypeTable::instance() {
  // Never destroyed: a heap with static storage duration may still be collecting at exit.
  static auto* const table = new TypeTable;
  return *table;
}

TypeId TypeTable::add(const Type& type) {
  const std::uint32_t id = size_.fetch_add(1);
  require(id < (1U << type_id_bits), "a type id fits in an object's header");
  memory_.as<Type>()[id] = type;
  memory_.as<Type>()[id].lane = lane_of(type);
  return TypeId{id};
}

}  // namespace g1
