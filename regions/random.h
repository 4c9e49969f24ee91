#pragma once

#include <cstdint>

namespace g1 {

/// SplitMix64: a generator adds this to its state for each number, and returns `mix(state)`.
inline constexpr std::uint64_t splitmix_step = 0x9E37'79B9'7F4A'7C15;

constexpr std::uint64_t mix(std::uint64_t z) {
  z = (z ^ (z >> 30U)) * 0xBF58'476D'1CE4'E5B9;
  z = (z ^ (z >> 27U)) * 0x94D0'49BB'1331'11EB;
  return z ^ (z >> 31U);
}

}  // namespace g1
