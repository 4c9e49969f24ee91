#include "g1/telemetry/recorder.h"

#include <variant>
#include <vector>

namespace g1 {

void Recorder::consume(const Event& event) {
  summary_.add(event);
  pause_count_.store(summary_.safepoint_ms.size(), std::memory_order_relaxed);
  if (keep_ == Keep::summary) return;
  if (const auto* pause = std::get_if<PauseEvent>(&event)) {
    pauses_.emplace_back(*pause).sample.evacuation.survived_from_eden_bytes = std::vector<std::size_t>();
  } else if (const auto* phase = std::get_if<CyclePhaseEnded>(&event)) {
    cycle_phases_.push_back(*phase);
  } else if (const auto* marking = std::get_if<MarkingEnded>(&event)) {
    markings_.push_back(*marking);
  }
}

}  // namespace g1
