#pragma once

#include <string_view>

// What g1lab knows of the -XX flags that it does not model: enough to tell a real flag from a misspelt one.

namespace g1 {

enum class FlagStanding { current, removed, unknown };

/// Whether JDK 25 has a flag that g1lab does not model, or an earlier JDK had it.
FlagStanding standing_of(std::string_view name);

/// Whether the flag selects a collector other than G1.
bool selects_other_collector(std::string_view name);

/// Whether the name speaks of garbage collection, so that skipping the flag deserves a warning.
bool concerns_gc(std::string_view name);

/// The real flag, modelled or not, of which `name` is likely a misspelling. Empty if there is none.
std::string_view closest_flag(std::string_view name);

/// Whether `name` is closer to a modelled flag than to any other, and close enough to be a misspelling.
bool misspells_modelled_flag(std::string_view name);

}  // namespace g1
