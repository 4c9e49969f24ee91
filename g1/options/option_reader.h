#pragma once

#include <span>
#include <string>
#include <vector>

#include "g1/options/argument.h"
#include "g1/options/flag_set.h"
#include "g1/options/options.h"

namespace g1 {

/// What the arguments ask for, before any automatic value is chosen.
struct Reading {
  Requests requests;
  std::vector<std::string> logs;  ///< As -Xlog arguments.
  std::vector<IgnoredOption> ignored;
  std::vector<std::string> warnings;
};

/// Applies, skips or refuses each argument. Throws BadInput.
Reading read_arguments(std::span<const Argument> arguments);

}  // namespace g1
