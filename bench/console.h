#pragma once

#include <string_view>

namespace g1 {

/// A line on standard error, after the program's name.
void tell(std::string_view message);

/// Text on standard output. Throws BadInput if it is lost.
void show(std::string_view text);

}  // namespace g1
