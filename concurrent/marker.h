// The interface of a marking algorithm. markers/ has those that are built in, and docs/markers.md is the guide.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "concurrent/mark_worker.h"
#include "concurrent/satb.h"
#include "concurrent/termination.h"

namespace g1 {

enum class StepResult : std::uint8_t {
  more,  // call again
  idle,  // this worker's inbox and queues are empty, and it found nothing to steal
};

/// A reference store by a mutator, during marking. It is about to happen, or has just happened if it is atomic.
struct Store {
  const Slot& slot;  // for its address
  Reference overwritten;
  Reference stored;
  Reference at_risk;  // the one of the two that the chosen barrier would log, if either. Each may be null.
};

/// Takes the place of the barrier's slow path. Mutators call it beside each other and beside the marker's steps.
class BarrierSlowPath {
 public:
  virtual ~BarrierSlowPath() = default;
  virtual void on_store(const Store& store, BarrierLog log) = 0;
};

/// A number of a marker's own, for the reports.
struct MarkerFigure {
  std::string name;
  double value = 0;
};

/// One marking's queues and side tables. Pauses come between steps. They move no object that is traced, but may free a
/// humongous array of numbers, which the Tracer then ignores.
class Marker {
 public:
  virtual ~Marker() = default;

  /// Traces about `budget` objects. It never blocks. Marking ends when every worker's last step was idle.
  virtual StepResult step(const MarkWorker& worker, std::size_t budget) = 0;

  /// Whether an idle worker's next step might find something to steal. Called by any thread at any time.
  [[nodiscard]] virtual bool has_stealable_work() const = 0;

  // The rest is optional.

  /// Asked once, before the first store of the marking.
  virtual BarrierSlowPath* barrier_slow_path() { return nullptr; }
  /// Asked for each phase. Null leaves the choice to --termination.
  virtual std::unique_ptr<Termination> make_termination() { return nullptr; }
  /// Called at the end of each young pause that falls into the marking, while no step or store is under way.
  virtual void on_pause() {}
  /// Asked when marking has ended.
  [[nodiscard]] virtual std::vector<MarkerFigure> figures() const { return {}; }
};

/// What `--marker-option NAME=VALUE` can set.
struct MarkerParameter {
  std::string_view name;
  std::string_view summary;
  std::size_t default_value;
  std::size_t least;
  std::size_t most;
  bool power_of_two = false;
};

/// A value for each of a marker's parameters.
using MarkerOptions = std::map<std::string, std::size_t>;

struct MarkerLimits {
  unsigned workers = 1;
  std::size_t stack_entries = 1;       // for each worker
  std::size_t most_stack_entries = 1;  // for a marker that grows its stacks after an overflow
};

/// What a marker is made from. The heap and the snapshot outlive it.
struct MarkerSetup {
  const HeapMemory& memory;
  const Snapshot& snapshot;
  MarkerLimits limits;
  const MarkerOptions& options;
};

struct MarkerEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Marker> (*make)(const MarkerSetup&);
  std::span<const MarkerParameter> parameters{};
};

template <class Kind>
std::unique_ptr<Marker> make_marker(const MarkerSetup& setup) {
  return std::make_unique<Kind>(setup);
}

/// Adds to the catalog, before any heap exists. What `entry` refers to lasts as long as the process.
/// Throws BadInput if the name is taken.
void add_marker(const MarkerEntry& entry);

std::span<const MarkerEntry> marker_catalog();

/// Throws BadInput for an unknown name.
const MarkerEntry& find_marker(std::string_view name);

}  // namespace g1
