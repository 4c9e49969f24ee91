#include "g1/policy/eden_survival.h"

#include <algorithm>

namespace g1 {

EdenSurvival::EdenSurvival(std::size_t region_bytes, std::size_t confidence_percent)
    : region_bytes_(real(region_bytes)), confidence_percent_(confidence_percent) {}

void EdenSurvival::observe(std::span<const std::size_t> survived_bytes) {
  if (survived_bytes.empty()) return;
  while (shares_.size() < survived_bytes.size()) shares_.emplace_back(confidence_percent_).add(last_rank_sample_);
  totals_.resize(shares_.size() + 1);

  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    // Ranks beyond this eden take its oldest region's sample, or they would never unlearn a past phase.
    last_rank_sample_ = real(survived_bytes[excess_over(survived_bytes.size() - 1, rank)]) / region_bytes_;
    shares_[rank].add(last_rank_sample_);
    last_rank_prediction_ = std::min(shares_[rank].predict(), 1.0);
    totals_[rank + 1] = totals_[rank] + last_rank_prediction_;
  }
}

double EdenSurvival::live_bytes(std::size_t regions) const {
  const std::size_t known = std::min(regions, shares_.size());
  return (totals_[known] + real(regions - known) * last_rank_prediction_) * region_bytes_;
}

}  // namespace g1
