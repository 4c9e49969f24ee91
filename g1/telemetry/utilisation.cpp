#include "g1/telemetry/utilisation.h"

#include <algorithm>
#include <cstddef>

namespace g1 {

Utilisation::Utilisation(const std::vector<Interval>& pauses, Interval whole) : whole_(whole) {
  for (Interval pause : pauses) {
    pause.start_ms = std::max(pause.start_ms, pauses_.empty() ? whole.start_ms : pauses_.back().end_ms);
    pause.end_ms = std::min(pause.end_ms, whole.end_ms);
    if (pause.length_ms() <= 0) continue;
    pauses_.push_back(pause);
    paused_before_ms_.push_back(paused_ms() + pause.length_ms());
  }
}

// A window loses no pause time by sliding back to the start of the pause that it begins in, or else forward to the
// start of the next. So some worst window starts with a pause, or ends with the whole.
double Utilisation::minimum(double window_ms) const {
  // Each cursor only moves forward.
  const auto paused_until = [this](double time_ms, std::size_t& cursor) {
    while (cursor < pauses_.size() && pauses_[cursor].end_ms <= time_ms) ++cursor;
    const double part_ms = cursor < pauses_.size() ? std::max(0.0, time_ms - pauses_[cursor].start_ms) : 0;
    return paused_before_ms_[cursor] + part_ms;
  };
  std::size_t at_start = 0;
  std::size_t at_end = 0;
  double worst_ms = 0;
  for (const Interval& pause : pauses_) {
    const double start_ms = std::min(pause.start_ms, whole_.end_ms - window_ms);
    worst_ms = std::max(worst_ms, paused_until(start_ms + window_ms, at_end) - paused_until(start_ms, at_start));
  }
  return std::max(0.0, 1 - (worst_ms / window_ms));
}

std::vector<WindowUtilisation> Utilisation::curve() const {
  std::vector<WindowUtilisation> points;
  double decade_ms = 1;
  while (decade_ms <= whole_.length_ms()) {
    for (const double window_ms : {decade_ms, 2 * decade_ms, 5 * decade_ms}) {
      if (window_ms <= whole_.length_ms()) points.push_back({window_ms, minimum(window_ms)});
    }
    decade_ms *= 10;
  }
  return points;
}

}  // namespace g1
