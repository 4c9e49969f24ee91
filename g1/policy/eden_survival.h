// How much of eden survives. Regions are ranked from the newest, whose objects have had the least time to die, so a
// rank means the same whatever eden's size.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "g1/policy/decaying_series.h"

namespace g1 {

class EdenSurvival {
 public:
  /// Assumed of every young region before anything is measured.
  static constexpr double seed_share = 0.4;

  EdenSurvival(std::size_t region_bytes, std::size_t confidence_percent);

  /// The bytes that survived from each region, the oldest first.
  void observe(std::span<const std::size_t> survived_bytes);

  /// In constant time. Ranks that were never seen behave like the last one that was.
  [[nodiscard]] double live_bytes(std::size_t regions) const;

 private:
  double region_bytes_;
  std::size_t confidence_percent_;
  std::vector<DecayingSeries> shares_;  // by rank
  std::vector<double> totals_{0};       // totals_[n] sums the predicted shares of the first n ranks
  double last_rank_sample_ = seed_share;
  double last_rank_prediction_ = seed_share;
};

}  // namespace g1
