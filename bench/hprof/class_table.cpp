#include "bench/hprof/class_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "regions/errors.h"

namespace g1::hprof {

Type instance_type(std::size_t references, std::size_t primitive_bytes) {
  constexpr std::size_t max_references = std::numeric_limits<decltype(Type::reference_count)>::max();
  if (references > max_references) {
    throw BadInput{fmt::format("a class has {} reference fields; the limit is {}", references, max_references)};
  }
  return {.fixed_bytes = static_cast<std::uint32_t>(header_bytes + references * sizeof(Slot) + primitive_bytes),
          .first_reference_offset = header_bytes,
          .reference_count = static_cast<std::uint16_t>(references)};
}

void ClassTable::add(Id id, Id super, Fields declared) {
  classes_.try_emplace(id, Class{super, std::move(declared)});
  if (classes_.size() > max_classes) throw BadInput{fmt::format("it has more than {} classes, the limit", max_classes)};
}

std::optional<Fields> ClassTable::instance_fields(Id id) const {
  Fields all;
  std::size_t depth = 0;
  for (Id next = id; next != 0 || depth == 0; ++depth) {
    const auto found = classes_.find(next);
    if (found == classes_.end()) return std::nullopt;
    const Fields& declared = found->second.declared;
    if (depth > max_depth || all.dumped_bytes + declared.dumped_bytes > max_field_bytes) {
      throw BadInput{
          fmt::format("the superclasses of class {:#x} form a cycle, or pass the limit of {} classes or {} "
                      "bytes of fields",
                      id, max_depth, max_field_bytes)};
    }
    // A dump has the subclass's values first, so the list is built backwards.
    for (std::size_t i = declared.reference_offsets.size(); i > 0; --i) {
      all.reference_offsets.push_back(all.dumped_bytes + declared.reference_offsets[i - 1]);
    }
    all.primitive_bytes += declared.primitive_bytes;
    all.dumped_bytes += declared.dumped_bytes;
    next = found->second.super;
  }
  std::ranges::reverse(all.reference_offsets);
  return all;
}

}  // namespace g1::hprof
