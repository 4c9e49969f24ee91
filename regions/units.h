#pragma once

#include <concepts>
#include <cstddef>

namespace g1 {

inline constexpr std::size_t kb = 1024;
inline constexpr std::size_t mb = 1024 * kb;
inline constexpr std::size_t gb = 1024 * mb;

inline constexpr std::size_t cache_line_bytes = 64;
inline constexpr std::size_t region_limit = 2048;
inline constexpr std::size_t min_region_bytes = 1 * mb;
inline constexpr std::size_t max_region_bytes = 32 * mb;

template <std::unsigned_integral T>
constexpr T ceil_div(T value, T divisor) {
  return (value / divisor) + (value % divisor != 0 ? 1 : 0);
}

/// `alignment` is a power of two.
constexpr std::size_t align_up(std::size_t value, std::size_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

}  // namespace g1
