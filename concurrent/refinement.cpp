#include "concurrent/refinement.h"

#include <mutex>
#include <thread>
#include <utility>

#include "concurrent/jitter.h"
#include "regions/card_scan.h"

namespace g1 {
namespace {

/// A quarter of a pause's chunk, so that a pause waits little for a thread that is sweeping.
constexpr std::size_t sweep_step_bytes = card_chunk_bytes / 4;

}  // namespace

Refinement::Refinement(HeapMemory& memory, Safepoint& safepoint, Gang* gang, unsigned cpus,
                       std::function<void(const Sweep&)> report)
    : memory_{memory}, safepoint_{safepoint}, gang_{gang}, cpus_{cpus}, report_{std::move(report)} {}

void Refinement::add(CardCounts marked) {
  young_.marked += marked.young;
  dirty_.marked += marked.dirty;
}

void Refinement::request_sweep() {
  if (gang_ == nullptr || requests_.fetch_add(1) > 0) return;
  gang_->launch([this] {
    // One more sweep serves all the requests that came during the last.
    for (std::size_t served = 1; served > 0; served = requests_ -= served) sweep();
  });
}

std::size_t Refinement::catch_up(Safepoint::Participant& self, Instant deadline) {
  Sweeper sweeper{CardBatch{memory_.remsets}};
  const auto help = [&] {
    const std::shared_lock lock{sweep_mutex_};
    return sweep_step(sweeper);
  };
  while (is_behind() && now() < deadline) {
    if (help()) {
      self.poll();
      continue;
    }
    // One sweep is ending, or the next has yet to begin. The thread that leads them may need this CPU.
    if (requests_.load() == 0) request_sweep();
    self.while_away([] { std::this_thread::sleep_for(std::chrono::microseconds{20}); });
  }
  return sweeper.refined_cards;
}

bool Refinement::interrupt() {
  young_.restore();
  dirty_.restore();
  return end_sweep();
}

void Refinement::restart(CardCounts marked, std::size_t limit) {
  young_.marked = marked.young;
  dirty_.marked = carried_ = marked.dirty;
  limit_ = limit;
  tolerated_ = no_limit;
}

// One worker for each few milliseconds of work, but only on CPUs that mutators leave free.
unsigned Refinement::workers_for(std::size_t dirty_cards) const {
  constexpr std::size_t cards_per_worker = 16384;
  const std::size_t free_cpus = cpus_ - std::min<std::size_t>(cpus_, safepoint_.running_mutators());
  const std::size_t wanted = std::min({dirty_cards / cards_per_worker, free_cpus, std::size_t{gang_->size()}});
  return std::max(1U, static_cast<unsigned>(wanted));
}

void Refinement::sweep() {
  const Instant start = now();
  const unsigned workers = workers_for(dirty_.marked.load());
  begin_sweep();
  Jitter::point();
  gang_->run(workers, [&](unsigned) {
    Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
    Sweeper sweeper{CardBatch{memory_.remsets}};
    while (sweep_step(sweeper)) self.poll();
  });
  const bool completed = [&] {
    const Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
    return end_sweep();
  }();
  report_({start, now(), refined_cards_.exchange(0), kept_cards_.exchange(0), !completed});
}

void Refinement::begin_sweep() {
  const Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
  young_.retire();
  dirty_.retire();
  safepoint_.handshake([&] { memory_.cards.swap(); });
  const std::scoped_lock lock{sweep_mutex_};
  sweeping_ = true;
  next_step_ = 0;
  for (const Region& region : memory_.regions.all()) {
    if (memory_.cards.retired().has_marks(region.index)) regions_.push_back(&region);
  }
}

bool Refinement::sweep_step(Sweeper& sweeper) {
  const std::size_t steps_per_region = memory_.geometry.region_bytes() / sweep_step_bytes;
  const std::size_t step = next_step_++;
  if (step >= regions_.size() * steps_per_region) return false;
  const Region& region = *regions_[step / steps_per_region];
  Address start = memory_.geometry.region_start(region.index) + (step % steps_per_region * sweep_step_bytes);
  std::vector<CardTable::Marked>& cards = sweeper.cards;
  cards.clear();
  memory_.cards.retired().take_marked({start, start + sweep_step_bytes}, cards);
  if (cards.empty()) return true;

  CardTable& current = memory_.cards.current();
  std::size_t kept = 0;
  const auto keep_young = [&](CardIndex card) { kept += current.mark(card, region.index, Card::young) ? 1 : 0; };
  const std::size_t young = std::erase_if(cards, [&](CardTable::Marked card) {
    if (card.value == Card::young) keep_young(card.index);
    return card.value == Card::young;
  });
  Jitter::point();
  with_best_instructions([&] {
    CardScanner{memory_, region, region.used().end}.scan(cards, cards.size(), [&](CardTable::Marked card, Slots slots) {
      if (sweeper.batch.record(card.index, slots)) keep_young(card.index);
    });
  });
  sweeper.batch.flush();

  young_.marked += kept;
  young_.unswept -= static_cast<std::ptrdiff_t>(young);
  dirty_.unswept -= std::ssize(cards);
  kept_cards_ += kept;
  refined_cards_ += cards.size();
  sweeper.refined_cards += cards.size();
  return true;
}

bool Refinement::end_sweep() {
  const std::scoped_lock lock{sweep_mutex_};
  CardTable& retired = memory_.cards.retired();
  // Nobody polls within a step, so every step that was claimed is done.
  const std::size_t swept = next_step_ / (memory_.geometry.region_bytes() / sweep_step_bytes);
  for (std::size_t position = 0; position < regions_.size(); ++position) {
    if (position < swept) {
      retired.clear_flag(regions_[position]->index);
    } else {
      retired.move_to(memory_.cards.current(), regions_[position]->index);
    }
  }
  regions_.clear();
  young_.unswept = dirty_.unswept = 0;
  return std::exchange(sweeping_, false);
}

}  // namespace g1
