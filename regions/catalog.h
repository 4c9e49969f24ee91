#pragma once

#include <span>
#include <string>
#include <string_view>

#include "regions/errors.h"

namespace g1 {

/// The entry of a catalog with this name. Throws BadInput, listing the choices, if there is none.
template <class Entry>
const Entry& find_named(std::span<const Entry> catalog, std::string_view name, std::string_view what) {
  std::string choices;
  for (const Entry& entry : catalog) {
    if (entry.name == name) return entry;
    choices.append(choices.empty() ? "" : ", ").append(entry.name);
  }
  throw BadInput{"unknown " + std::string{what} + " '" + std::string{name} + "'; choose from " + choices};
}

}  // namespace g1
