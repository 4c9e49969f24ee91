#pragma once

namespace g1 {

#ifdef G1LAB_CHECKED
inline constexpr bool checked_build = true;
#else
inline constexpr bool checked_build = false;
#endif

[[noreturn]] void invariant_broken(const char* invariant, const char* file, int line);

/// Aborts in every build unless `holds`.
inline void require(bool holds, const char* invariant, const char* file = __builtin_FILE(),
                    int line = __builtin_LINE()) {
  if (!holds) [[unlikely]] {
    invariant_broken(invariant, file, line);
  }
}

/// Aborts in a checked build unless `holds`. For paths that run per object.
inline void check(bool holds, const char* invariant, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if constexpr (checked_build) require(holds, invariant, file, line);
}

}  // namespace g1
