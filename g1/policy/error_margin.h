// How far to distrust predictions, judging by how wrong the last ones were.
#pragma once

#include <array>
#include <cstddef>

namespace g1 {

class ErrorMargin {
 public:
  static constexpr std::size_t window = 100;

  /// `error` is what a prediction should have been multiplied by.
  void add(double error);

  /// What to multiply the next prediction by: more than 1.
  [[nodiscard]] double factor() const { return factor_; }

 private:
  /// Past errors alone would be exceeded too often: of the first hundred samples, about five are new records.
  static constexpr double headroom = 1.2;

  std::array<double, window> errors_{};  // a ring
  std::size_t samples_ = 0;
  double factor_ = headroom + 1;
};

}  // namespace g1
