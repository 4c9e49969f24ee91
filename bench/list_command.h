#pragma once

#include <optional>
#include <string>

namespace g1 {

/// `g1lab list`: every part that can be named on the command line. Throws BadInput.
void list_command(const std::optional<std::string>& json_path);

}  // namespace g1
