// The interface of a marking algorithm. See markers/ for those that are built in.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "concurrent/termination.h"
#include "concurrent/tracer.h"
#include "regions/instructions.h"

namespace g1 {

/// What the driver gives a marker for each step.
struct MarkWorker {
  unsigned index;
  /// References to trace: roots, barrier logs and backlog. The marker takes them from the back.
  ReferenceBuffer& inbox;
  const Termination& termination;

  const HeapMemory& memory;
  const Snapshot& snapshot;
  MarkBacklog& backlog;
  PerRegion<RegionMarks>& found;
  Sharing sharing;
  MarkRule rule;

  /// Returns `trace(tracer)`, compiled for each kind of Tracer and run with the one that this phase needs.
  template <class Trace>
  auto with_tracer(Trace trace) const {
    if (sharing == Sharing::alone) return with_rule<Sharing::alone>(trace);
    return with_rule<Sharing::shared>(trace);
  }

 private:
  template <Sharing Mode, class Trace>
  auto with_rule(Trace trace) const {
    return with_best_instructions([&] {
      if (rule == MarkRule::starts) return trace(Tracer<Mode, MarkRule::starts>{memory, snapshot, backlog, found});
      return trace(Tracer<Mode, MarkRule::extents>{memory, snapshot, backlog, found});
    });
  }
};

enum class StepResult : std::uint8_t {
  more,  // the budget ran out
  idle,  // this worker's inbox and queues are empty, and it found nothing to steal
};

/// One marking's queues. Pauses come between steps, so queues hold references and never addresses of slots.
class Marker {
 public:
  virtual ~Marker() = default;

  /// Traces about `budget` references. It never blocks.
  virtual StepResult step(const MarkWorker& worker, std::size_t budget) = 0;

  /// Whether an idle worker's next step might find something to steal. Called by any thread at any time.
  [[nodiscard]] virtual bool has_stealable_work() const = 0;
};

struct MarkerLimits {
  unsigned workers = 1;
  std::size_t stack_entries = 0;  // for each worker
};

struct MarkerEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Marker> (*make)(const MarkerLimits&);
};

std::span<const MarkerEntry> marker_catalog();

/// Throws BadInput for an unknown name.
const MarkerEntry& find_marker(std::string_view name);

}  // namespace g1
