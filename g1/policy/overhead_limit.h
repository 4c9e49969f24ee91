#pragma once

#include <cstddef>

#include "g1/options/settings.h"
#include "g1/policy/measurements.h"

namespace g1 {

/// UseGCOverheadLimit: gives up on a heap that has five Full GCs with no sign of progress at any pause between them.
/// Progress is GCHeapFreeLimit of the regions being free, or pauses taking less than GCTimeLimit of the time.
class OverheadLimit {
 public:
  void observe(const Settings& settings, const PauseSample& pause, double long_term_pause_share);

  /// True until the next pause, when the count starts again: a program may catch the error and go on.
  [[nodiscard]] bool exceeded() const { return futile_full_gcs_ == futile_full_gcs_to_give_up; }

 private:
  static constexpr std::size_t futile_full_gcs_to_give_up = 5;

  std::size_t futile_full_gcs_ = 0;
};

}  // namespace g1
