#pragma once

#include <vector>

namespace g1 {

struct MedianEstimate {
  double median = 0;
  double low = 0;
  double high = 0;
  double confidence = 0;  // that the true median lies from `low` to `high`
};

/// The interval is the sign test's, which assumes no distribution: the closest pair of order statistics with at least
/// 95% confidence. Fewer than six samples give their whole range, and less confidence. There is at least one.
MedianEstimate estimate_median(std::vector<double> samples);

}  // namespace g1
