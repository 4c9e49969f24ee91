#pragma once

#include <span>

namespace g1 {

/// Replaces this process with the Python package in scripts/, which parses `arguments`: a command and all after it.
[[noreturn]] void become_python(std::span<const char* const> arguments);

}  // namespace g1
