#pragma once

namespace g1::exit_status {

inline constexpr int done = 0;
inline constexpr int system_failure = 1;  // such as a thread that could not be started
inline constexpr int bad_input = 2;
inline constexpr int out_of_memory = 3;
inline constexpr int verify_failed = 4;

/// As shells report it.
constexpr int interrupted_by(int signal) { return 128 + signal; }

}  // namespace g1::exit_status
