#pragma once

#include <array>
#include <string_view>

#include "regions/catalog.h"
#include "regions/region_table.h"

namespace g1 {

struct RemsetScopeEntry {
  std::string_view name;
  std::string_view summary;
  RemsetScope scope;
};

inline constexpr std::array remset_catalog{
    RemsetScopeEntry{"rebuilt", "rebuilt after each marking for the candidates, as since JDK 11", RemsetScope::rebuilt},
    RemsetScopeEntry{"all", "kept for every old and humongous region, as in JDK 8", RemsetScope::all}};

/// Throws BadInput for an unknown name.
inline RemsetScope find_remset_scope(std::string_view name) {
  return find_named<RemsetScopeEntry>(remset_catalog, name, "kind of remembered sets").scope;
}

}  // namespace g1
