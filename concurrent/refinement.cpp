#include "concurrent/refinement.h"

#include <mutex>

#include "concurrent/jitter.h"
#include "regions/card_scan.h"

namespace g1 {

Refinement::Refinement(HeapMemory& memory, Safepoint& safepoint, Gang* gang, unsigned cpus,
                       std::function<void(const Sweep&)> report)
    : memory_{memory}, safepoint_{safepoint}, gang_{gang}, cpus_{cpus}, report_{std::move(report)} {}

void Refinement::add(CardCounts marked) {
  young_cards_ += marked.young;
  dirty_cards_ += marked.dirty;
}

void Refinement::request_sweep() {
  if (gang_ == nullptr || requests_.fetch_add(1) > 0) return;
  gang_->launch([this] {
    // One more sweep serves all the requests that came during the last.
    for (std::size_t served = 1; served > 0; served = requests_ -= served) sweep();
  });
}

bool Refinement::interrupt() {
  if (!sweeping_.exchange(false)) return false;
  for (const Region& region : memory_.regions.committed()) {
    memory_.cards.retired().move_to(memory_.cards.current(), region.index);
  }
  return true;
}

void Refinement::restart(CardCounts marked, std::size_t limit) {
  young_cards_ = marked.young;
  dirty_cards_ = marked.dirty;
  limit_ = limit;
}

// One worker for each few milliseconds of work, but only on CPUs that mutators leave free.
unsigned Refinement::workers_for(std::size_t dirty_cards) const {
  constexpr std::size_t cards_per_worker = 16384;
  const std::size_t free_cpus = cpus_ - std::min<std::size_t>(cpus_, safepoint_.running_mutators());
  const std::size_t wanted = std::min({dirty_cards / cards_per_worker, free_cpus, std::size_t{gang_->size()}});
  return std::max(1U, static_cast<unsigned>(wanted));
}

void Refinement::sweep() {
  Sweep total{.start = now(), .end = {}};
  const unsigned workers = workers_for(dirty_cards_.load());
  {
    const Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
    sweeping_ = true;
    young_cards_ = 0;
    dirty_cards_ = 0;
    safepoint_.handshake([&] { memory_.cards.swap(); });
  }
  Jitter::point();
  const std::span regions = memory_.regions.all();
  std::atomic<std::size_t> next{0};
  std::mutex total_mutex;
  gang_->run(workers, [&](unsigned) {
    Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
    std::vector<CardTable::Marked> cards;
    Sweep tally;
    for (std::size_t index = next++; index < regions.size(); index = next++) {
      if (!sweep_region(regions[index], self, cards, tally)) break;
    }
    if (sweeping_) young_cards_ += tally.young_cards;
    const std::scoped_lock lock{total_mutex};
    total.refined_cards += tally.refined_cards;
    total.young_cards += tally.young_cards;
  });
  total.interrupted = !sweeping_.exchange(false);
  total.end = now();
  report_(total);
}

bool Refinement::sweep_region(Region& region, Safepoint::Participant& self, std::vector<CardTable::Marked>& cards,
                              Sweep& tally) {
  if (!sweeping_) return false;
  CardTable& retired = memory_.cards.retired();
  CardTable& current = memory_.cards.current();
  if (!retired.has_marks(region.index)) return true;

  const auto keep_young = [&](CardIndex card) {
    if (current.mark(card, region.index, Card::young)) ++tally.young_cards;
  };
  // A quarter of a pause's chunk, so that a pause waits little for this thread.
  constexpr std::size_t step = card_chunk_bytes / 4;
  for (Address start = memory_.geometry.region_start(region.index); start < region.end; start += step) {
    cards.clear();
    retired.take_marked({start, start + step}, cards);
    std::erase_if(cards, [&](CardTable::Marked card) {
      if (card.value == Card::young) keep_young(card.index);
      return card.value == Card::young;
    });
    Jitter::point();
    tally.refined_cards += cards.size();
    CardScanner{memory_, region, region.used().end}.scan(cards, cards.size(), [&](CardTable::Marked card, Slots slots) {
      if (memory_.remsets.record(slots)) keep_young(card.index);
    });
    self.poll();
    if (!sweeping_) return false;
  }
  retired.clear_flag(region.index);
  return true;
}

}  // namespace g1
