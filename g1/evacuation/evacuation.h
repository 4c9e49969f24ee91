#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "g1/evacuation/evacuator.h"
#include "g1/options/settings.h"
#include "g1/phase_timer.h"
#include "g1/stress.h"

namespace g1 {

struct EvacuationPlan {
  std::vector<Region*> eden;  // in the order of their allocation
  std::vector<Region*> old;
  Tenuring tenuring;
  unsigned workers = 1;
  Region* promotion_region = nullptr;
};

struct EvacuationResult {
  EvacuationCosts costs;
  std::vector<WorkerStats> workers;
  CardCounts marked_cards;
  Region* promotion_region = nullptr;
  std::size_t failed_regions = 0;
  std::vector<Region*> reclaimed_humongous;  // their first regions
  std::size_t reclaimed_humongous_bytes = 0;
};

/// The mechanics of young and mixed pauses: collects the young generation and the old regions that a plan names.
class Evacuation {
 public:
  Evacuation(HeapMemory& memory, RootSet& roots, Gang& gang, const Settings& settings, Stress* stress);

  /// The world is stopped, TLABs are retired, and refinement is interrupted.
  EvacuationResult run(const EvacuationPlan& plan, PhaseTimer& phases);

 private:
  using Workers = std::vector<std::optional<Evacuator>>;

  void copy_live_objects(EvacuationWork& work, Workers& workers);
  void add_up(Workers& workers, const EvacuationPlan& plan, std::span<Region* const> survivors,
              EvacuationResult& result);
  std::size_t restore_failed(const EvacuationWork& work, std::span<Region* const> collected, unsigned workers);
  void release(const EvacuationWork& work, std::span<Region* const> regions);

  HeapMemory& memory_;
  RootSet& roots_;
  Gang& gang_;
  const Settings& settings_;
  Stress* stress_;  // null unless --stress
  Stealing<CopyTask> stealing_;
  std::vector<std::unique_ptr<EvacuatorScratch>> scratch_;
};

}  // namespace g1
