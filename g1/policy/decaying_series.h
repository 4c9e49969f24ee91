// A cautious guess at the next sample: the exponentially weighted mean plus some standard deviations.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "g1/policy/arithmetic.h"

namespace g1 {

class DecayingSeries {
 public:
  static constexpr double default_weight = 0.3;

  /// `weight` is the newest sample's share of the mean.
  explicit DecayingSeries(std::size_t confidence_percent, double weight = default_weight)
      : sigma_(1 - percent_as_share(confidence_percent)), weight_(weight) {}

  /// `sample` is not negative.
  void add(double sample) {
    if (samples_++ == 0) {
      mean_ = sample;
      return;
    }
    const double error = sample - mean_;
    mean_ += weight_ * error;
    variance_ = (1 - weight_) * (variance_ + weight_ * error * error);
    // A run of equal samples would decay these into subnormal numbers, which are slow to compute with.
    if (mean_ < negligible) mean_ = 0;
    if (variance_ < negligible) variance_ = 0;
  }

  [[nodiscard]] std::size_t samples() const { return samples_; }

  /// Zero while there is no sample.
  [[nodiscard]] double predict() const {
    // A few samples say little about their spread, so it is assumed to be wide.
    const double assumed_deviation = mean_ * real(excess_over(samples_to_trust_variance, samples_)) / 2;
    return mean_ + sigma_ * std::max(std::sqrt(variance_), assumed_deviation);
  }

 private:
  static constexpr std::size_t samples_to_trust_variance = 5;
  static constexpr double negligible = 1e-100;

  double sigma_;
  double weight_;
  double mean_ = 0;
  double variance_ = 0;
  std::size_t samples_ = 0;
};

}  // namespace g1
