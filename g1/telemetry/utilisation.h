#pragma once

#include <vector>

namespace g1 {

struct Interval {
  double start_ms = 0;
  double end_ms = 0;

  [[nodiscard]] double length_ms() const { return end_ms - start_ms; }
};

struct WindowUtilisation {
  double window_ms = 0;
  double utilisation = 0;  // from 0 to 1
};

/// How much of an interval the pauses left to the mutators.
class Utilisation {
 public:
  /// The pauses are in order of their starts. What lies outside `whole` is cut off, and an overlap counts once.
  Utilisation(const std::vector<Interval>& pauses, Interval whole);

  [[nodiscard]] double paused_ms() const { return paused_before_ms_.back(); }
  /// The mutators' smallest share of any window of this length, which must fit in the whole. Exact, in linear time.
  [[nodiscard]] double minimum(double window_ms) const;
  /// The minimum at 1, 2, 5, 10, 20, 50... ms, as far as these fit.
  [[nodiscard]] std::vector<WindowUtilisation> curve() const;

 private:
  Interval whole_;
  std::vector<Interval> pauses_;
  std::vector<double> paused_before_ms_{0};  // each pause, and the end
};

}  // namespace g1
