#include "g1/evacuation/card_roots.h"

#include "concurrent/parallel_for.h"
#include "regions/card_scan.h"

namespace g1 {
namespace {

bool has_candidates(const RegionTable& regions) {
  return std::ranges::any_of(regions.committed(), [&](const Region& region) {
    return (regions.tags()[region.index] & Tag::tracked) != 0 && region.is(RegionKind::old);
  });
}

ReferenceFilter filter_for(const RegionTable& regions, unsigned tags) {
  const Geometry& geometry = regions.geometry();
  ReferenceFilter filter{.first = 1, .last = 1};
  std::size_t tagged = 0;
  for (const Region& region : regions.committed()) {
    if ((regions.tags()[region.index] & tags) == 0) continue;
    if (tagged++ == 0) filter.first = raw(geometry.encode(region.bottom));
    filter.last = raw(geometry.encode(region.end - 1));
    filter.list(raw(region.index));
  }
  // Young regions come from the top of the heap, so outside a mixed pause the range alone will do.
  const std::size_t granules = geometry.granules_in(geometry.region_bytes());
  if (2 * tagged * granules < filter.last - filter.first)
    filter.region_shift = static_cast<unsigned>(std::countr_zero(granules));
  return filter;
}

}  // namespace

std::size_t merge_remembered_sets(const RegionTable& regions, std::span<const CardSet* const> sets, CardTable& cards,
                                  Gang& gang, unsigned workers) {
  std::size_t entries = 0;
  for (const CardSet* set : sets) entries += set->size();
  if (entries == 0) return 0;
  // A helper is worth waking for about a tenth of a millisecond of work.
  constexpr std::size_t entries_per_worker = 32768;
  workers = static_cast<unsigned>(std::min<std::size_t>(workers, ceil_div(entries, entries_per_worker)));

  const std::size_t zones_per_region = regions.geometry().cards_per_region() / CardSet::zone_cards;
  const std::span committed = regions.committed();
  std::atomic<std::size_t> merged{0};
  for_each_index(gang, workers, committed.size(), [&](unsigned, std::size_t index) {
    const Region& source = committed[index];
    if (!source.is_tenured() || (regions.tags()[source.index] & Tag::collected) != 0) return;
    std::size_t marked = 0;
    for (const CardSet* set : sets) {
      for (std::size_t zone = index * zones_per_region; zone < (index + 1) * zones_per_region; ++zone) {
        set->for_each_in_zone(zone,
                              [&](CardIndex card) { marked += cards.mark(card, source.index, Card::merged) ? 1 : 0; });
      }
    }
    if (marked > 0) merged += marked;
  });
  return merged;
}

CardRoots::CardRoots(const RegionTable& regions, CardTable& cards, bool refinement_runs)
    : cards_{cards},
      defers_tracked_{refinement_runs && has_candidates(regions)},
      wanted_{filter_for(regions, Tag::collected | (defers_tracked_ ? Tag::doomed | Tag::optional : Tag::tracked))},
      chunks_per_region_{regions.geometry().region_bytes() / card_chunk_bytes} {
  for (std::uint32_t number = 0; number < regions.committed().size(); ++number) {
    const RegionIndex index{number};
    if (!cards.has_marks(index)) continue;
    if ((regions.tags()[index] & Tag::collected) != 0) {
      cards.clean(index);
      continue;
    }
    const Region& region = regions[index];
    regions_.push_back({&region, region.used().end, {regions.geometry().region_start(index), region.end}});
    cards.clear_flag(index);
  }
}

std::optional<CardRoots::Chunk> CardRoots::claim(std::vector<CardTable::Marked>& out) {
  const std::size_t count = regions_.size() * chunks_per_region_;
  out.clear();
  while (next_.load(std::memory_order_relaxed) < count) {
    const std::size_t index = next_.fetch_add(1, std::memory_order_relaxed);
    if (index >= count) break;
    Chunk chunk = regions_[index / chunks_per_region_];
    chunk.extent.begin += index % chunks_per_region_ * card_chunk_bytes;
    chunk.extent.end = chunk.extent.begin + card_chunk_bytes;
    cards_.take_marked(chunk.extent, out);
    if (!out.empty()) return chunk;
  }
  return std::nullopt;
}

}  // namespace g1
