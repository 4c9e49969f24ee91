// What the outputs call the things in events.
#pragma once

#include <string_view>

#include "g1/telemetry/events.h"

namespace g1 {

struct EventName {
  std::string_view key;    // in JSON
  std::string_view title;  // in the log: HotSpot's words
};

EventName name_of(PauseKind kind);
EventName name_of(Cause cause);
EventName name_of(Phase phase);
EventName name_of(CyclePhase phase);

constexpr bool is_whole_cycle(CyclePhase phase) {
  return phase == CyclePhase::mark_cycle || phase == CyclePhase::undo_cycle;
}

}  // namespace g1
