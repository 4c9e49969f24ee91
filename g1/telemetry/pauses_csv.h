#pragma once

#include <deque>

#include "g1/telemetry/events.h"
#include "g1/telemetry/output_file.h"
#include "g1/telemetry/utilisation.h"

namespace g1 {

/// A heading and a row for each pause. docs/output.md describes the columns.
void write_pauses_csv(OutputFile& out, const std::deque<PauseEvent>& pauses, Interval measured);

}  // namespace g1
