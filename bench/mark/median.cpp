#include "bench/mark/median.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace g1 {

MedianEstimate estimate_median(std::vector<double> samples) {
  constexpr double wanted_confidence = 0.95;
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  MedianEstimate estimate{.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2};
  // The median lies below sample k if at most k samples do, and their number is binomial. 2^-count would underflow.
  double log_chance = -std::numbers::ln2 * static_cast<double>(count);
  double confidence = 1;
  for (std::size_t k = 0; 2 * k < count; ++k) {
    confidence -= 2 * std::exp(log_chance);
    if (k > 0 && confidence < wanted_confidence) break;
    estimate = {estimate.median, samples[k], samples[count - 1 - k], std::max(confidence, 0.0)};
    log_chance += std::log(static_cast<double>(count - k) / static_cast<double>(k + 1));
  }
  return estimate;
}

}  // namespace g1
