#pragma once

#include "g1/options/flag_set.h"
#include "g1/options/machine.h"

namespace g1 {

/// Resolves every automatic value as JDK 25 does, within g1lab's limits. Throws BadInput if flags contradict each
/// other.
void apply_ergonomics(FlagSet& flags, const Machine& machine);

}  // namespace g1
