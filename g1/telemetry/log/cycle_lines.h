// The lines of work that runs beside the mutators.
#pragma once

#include <cstddef>

#include "g1/telemetry/events.h"
#include "g1/telemetry/log/writer.h"

namespace g1::logging {

void write_phase_start(Writer& log, const CyclePhaseBegan& began, std::size_t max_workers);
void write_phase_end(Writer& log, const CyclePhaseEnded& ended);
void write_marking(Writer& log, const MarkingEnded& marking);
void write_refinement(Writer& log, const RefinementEnded& sweep);
void write_stalls(Writer& log, const RefinementStalls& stalls, double time_ms);

}  // namespace g1::logging
