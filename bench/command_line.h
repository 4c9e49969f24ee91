#pragma once

namespace g1 {

/// The whole g1lab program. Returns its exit status, and reports errors on standard error.
int run_command_line(int argc, const char* const* argv);

}  // namespace g1
