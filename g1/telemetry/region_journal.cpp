#include "g1/telemetry/region_journal.h"

namespace g1 {

void RegionJournal::begin(PauseEvent& pause) {
  pause_ = &pause;
  changing_.clear();
  const PauseSample& sample = pause.sample;
  constexpr std::size_t usually_filled = 8;
  const std::size_t young = sample.before.eden + sample.before.survivor;
  pause.regions.reserve(evacuates(sample.kind) ? young + usually_filled : sample.before.committed);
  if (sample.kind != PauseKind::full) return;
  for (const Region& region : regions_.committed()) {
    if (!region.is(RegionKind::unused)) note(region, RegionNote::About::collection);
  }
}

void RegionJournal::changing(std::span<const Region> regions) {
  for (const Region& region : regions) changing_.push_back(&region);
}

void RegionJournal::collected(std::span<Region* const> regions) {
  for (const Region* region : regions) note(*region, RegionNote::About::collection);
}

void RegionJournal::marked(std::span<const MarkedRegion> regions) {
  for (const MarkedRegion& region : regions) {
    pause_->regions.push_back({static_cast<std::uint16_t>(region.index), RegionKind::old, RegionNote::About::marking,
                               static_cast<std::uint32_t>(region.live_bytes)});
  }
}

void RegionJournal::end() {
  if (!evacuates(pause_->sample.kind)) {
    for (const Region& region : regions_.committed()) note(region, RegionNote::About::use);
    return;
  }
  for (const Region* region : changing_) note(*region, RegionNote::About::use);
  if (pause_->sample.old_allocated_bytes > 0) note_tenured();
}

void RegionJournal::note(const Region& region, RegionNote::About about) {
  pause_->regions.push_back({static_cast<std::uint16_t>(raw(region.index)), region.kind.load(std::memory_order_relaxed),
                             about, static_cast<std::uint32_t>(region.used().bytes())});
}

// Mutators do not say which of them they took. But they lie at the bottom of the heap, so the walk is short.
void RegionJournal::note_tenured() {
  std::size_t left = pause_->sample.after.old + pause_->sample.after.humongous;
  pause_->regions.reserve(pause_->regions.size() + left);
  for (const Region& region : regions_.committed()) {
    if (left == 0) return;
    if (!region.is_tenured()) continue;
    note(region, RegionNote::About::use);
    --left;
  }
}

}  // namespace g1
