#pragma once

#include <string_view>

namespace g1 {

/// The names, separated by spaces, that JDK 25's -XX:+PrintFlagsFinal lists on Linux and the option table lacks.
extern const std::string_view unmodelled_jdk25_flags;

/// Those that JDK 17 lists and 25 does not, and the older ones that option files still carry.
extern const std::string_view removed_flags;

}  // namespace g1
