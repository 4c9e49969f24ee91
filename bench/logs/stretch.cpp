#include "bench/logs/stretch.h"

namespace g1::logs {

void PauseDetails::fill_from(const PauseDetails& other) {
  const auto fill = [&](auto... members) {
    ((this->*members = this->*members ? this->*members : other.*members), ...);
  };
  fill(&PauseDetails::eden, &PauseDetails::survivor, &PauseDetails::old, &PauseDetails::humongous,
       &PauseDetails::old_generation_bytes, &PauseDetails::cpu, &PauseDetails::safepoint_ms,
       &PauseDetails::to_space_exhausted);
  phases.insert(phases.begin(), other.phases.begin(), other.phases.end());
}

PauseDetails& LoggedPause::edit_details() {
  if (!details) details = std::make_unique<PauseDetails>();
  return *details;
}

const PauseDetails& LoggedPause::read_details() const {
  static const PauseDetails none;
  return details ? *details : none;
}

}  // namespace g1::logs
