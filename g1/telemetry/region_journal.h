#pragma once

#include <span>
#include <vector>

#include "g1/telemetry/events.h"
#include "regions/region_table.h"

namespace g1 {

/// Notes, in a pause, the regions that have changed. One walk over all of them would be a tenth of a small pause.
class RegionJournal {
 public:
  explicit RegionJournal(const RegionTable& regions) : regions_{regions} {}

  /// Once the pause's `before` is known. The notes go to its `regions`.
  void begin(PauseEvent& pause);
  /// These are noted as they are at the end. Callers serialise it.
  void changing(std::span<const Region> regions);
  /// Once they are released, or have failed to be.
  void collected(std::span<Region* const> regions);
  void marked(std::span<const MarkedRegion> regions);
  void end();

 private:
  void note(const Region& region, RegionNote::About about);
  void note_tenured();

  const RegionTable& regions_;
  PauseEvent* pause_ = nullptr;
  std::vector<const Region*> changing_;
};

}  // namespace g1
