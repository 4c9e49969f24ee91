#pragma once

#include <iosfwd>

#include "g1/options/options.h"

namespace g1 {

/// Prints each flag's effective value and where it came from, then what was skipped and why.
void print_flags(const Options& options, std::ostream& out);

/// Prints the option table as Markdown.
void print_flag_reference(std::ostream& out);

}  // namespace g1
