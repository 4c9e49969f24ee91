#pragma once

#include <string_view>
#include <vector>

#include "g1/options/argument.h"

namespace g1 {

/// Picks the JVM options out of the text of an option file, whether it is a plain list, a shell script, a properties
/// file, a YAML list or a whole java command.
std::vector<Argument> arguments_in(std::string_view text, std::string_view path);

/// The same for the file of -XX:Flags, whose entries lack the "-XX:".
std::vector<Argument> flags_in(std::string_view text, std::string_view path);

}  // namespace g1
