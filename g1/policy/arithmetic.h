// Arithmetic that holds at the extreme values that flags allow.
#pragma once

#include <cstddef>
#include <limits>

#include "regions/units.h"

namespace g1 {

/// Sums and products of these stay in range and keep their sign, unlike those of the counts they come from.
constexpr double real(std::size_t count) { return static_cast<double>(count); }

constexpr double percent_as_share(std::size_t percent) { return real(percent) / 100; }

/// `amount` is at most a heap's size in bytes, so the product fits.
constexpr std::size_t percent_rounded_down(std::size_t amount, std::size_t percent) { return amount * percent / 100; }
constexpr std::size_t percent_rounded_up(std::size_t amount, std::size_t percent) {
  return ceil_div<std::size_t>(amount * percent, 100);
}

/// Rounds down into 0..limit. A plain cast of a value out of range is undefined.
constexpr std::size_t clamped_count(double value, std::size_t limit = std::numeric_limits<std::size_t>::max()) {
  if (value >= real(limit)) return limit;
  return value > 0 ? static_cast<std::size_t>(value) : 0;
}

constexpr std::size_t excess_over(std::size_t value, std::size_t base) { return value > base ? value - base : 0; }

/// Shorter spans are below the clock's resolution, and give no rate.
inline constexpr double shortest_measurable_ms = 1e-3;

}  // namespace g1
