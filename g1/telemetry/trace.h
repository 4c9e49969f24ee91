#pragma once

#include "g1/telemetry/output_file.h"
#include "g1/telemetry/recorder.h"

namespace g1 {

/// Writes all that was recorded in Chrome's trace-event format. `origin` is the heap's time 0.
void write_trace(OutputFile& out, const Recorder& recorder, Instant origin);

}  // namespace g1
