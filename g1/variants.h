// From the names in the settings to the variants of marking that they stand for.
#pragma once

#include "concurrent/marker_choice.h"
#include "g1/options/settings.h"

namespace g1 {

/// Throws BadInput for an unknown name or a bad marker option.
void check_variants(const Settings& settings);

MarkerChoice marker_choice(const Settings& settings);

/// Limits for a marker whose stacks hold `stack_entries` between `sharing_workers`. Any pause worker may join later.
MarkerLimits marker_limits(const Settings& settings, std::size_t stack_entries, unsigned sharing_workers);

}  // namespace g1
