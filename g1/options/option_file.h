#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "g1/options/argument.h"
#include "regions/units.h"

namespace g1 {

inline constexpr std::size_t option_file_limit = 1 * mb;

/// The arguments, with the options of each @FILE and -XX:VMOptionsFile in its place. Those of -XX:Flags come first, so
/// that all others win over them. Throws BadInput if a file cannot be read, or is no option file.
std::vector<Argument> expand_option_files(std::span<const std::string> args);

}  // namespace g1
