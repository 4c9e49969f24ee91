#include "g1/policy/error_margin.h"

#include <algorithm>
#include <functional>

#include "g1/policy/arithmetic.h"

namespace g1 {

void ErrorMargin::add(double error) {
  errors_[samples_++ % window] = error;
  // The second largest, so that one stall of the machine does not shrink the next hundred pauses.
  std::array ranked = errors_;
  std::ranges::nth_element(ranked, ranked.begin() + 1, std::greater{});
  factor_ = std::max(ranked[1], 1.0) * (headroom + (1 / real(samples_ + 1)));
}

}  // namespace g1
