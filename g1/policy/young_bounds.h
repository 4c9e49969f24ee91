#pragma once

#include <cstddef>

#include "g1/options/settings.h"
#include "g1/policy/measurements.h"

namespace g1 {

/// On eden plus survivors, in regions.
struct YoungBounds {
  std::size_t min = 0;
  std::size_t max = 0;
  bool fixed = false;  // by flags, which turns the pause goal off
};

/// From NewSize and MaxNewSize, else NewRatio, else percentages of the committed heap.
YoungBounds young_bounds(const Settings& settings, const Occupancy& heap);

}  // namespace g1
