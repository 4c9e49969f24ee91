#include "bench/check/played_workers.h"

#include <fmt/core.h>

#include <numeric>

namespace g1 {
namespace {

std::size_t occupied_bytes(const HeapMemory& memory) {
  std::size_t bytes = 0;
  for (const Region& region : memory.regions.committed()) bytes += region.used().bytes();
  return bytes;
}

}  // namespace

PlayedWorkers::PlayedWorkers(const HeapMemory& memory, Marking& marking, Cast cast, Dice& dice, Witness& witness)
    : memory_{memory}, marking_{marking}, cast_{cast}, dice_{dice}, witness_{witness} {}

void PlayedWorkers::begin_phase(unsigned workers) {
  active_ = {0};
  idle_.clear();
  absent_.resize(workers - 1);
  std::iota(absent_.begin(), absent_.end(), 1U);
  sharing_ = workers > 1 ? Sharing::shared : Sharing::alone;
  steps_in_vain_ = 0;
}

void PlayedWorkers::activate_one_of(std::vector<unsigned>& workers) {
  std::swap(workers[dice_.below(workers.size())], workers.back());
  active_.push_back(workers.back());
  workers.pop_back();
}

void PlayedWorkers::step() {
  if (!absent_.empty() && dice_.one_in(2)) activate_one_of(absent_);
  if (!idle_.empty() && dice_.one_in(3) && marking_.work_is_visible()) activate_one_of(idle_);
  std::swap(active_[dice_.below(active_.size())], active_.back());
  // A real worker may read the hint just before it changes.
  const bool stale_hint = sharing_ == Sharing::shared && dice_.one_in(8);
  const std::size_t budget = 1 + dice_.below(cast_.largest_budget);
  if (!marking_.step(active_.back(), budget, sharing_, idle_.empty() == stale_hint)) {
    idle_.push_back(active_.back());
    active_.pop_back();
  }
  ++witness_.tally.played_steps;
  witness_.beat();
  watch_progress();
}

// Between two marks, a marker may rescan the whole heap, a slot in each step, while every other worker asks for more.
void PlayedWorkers::watch_progress() {
  constexpr std::size_t steps_between_looks = 4096;
  if (++steps_in_vain_ % steps_between_looks != 0) return;
  if (const std::size_t bytes = progress_of(memory_, marking_); bytes > counted_bytes_) {
    counted_bytes_ = bytes;
    steps_in_vain_ = 0;
  }
  const std::size_t one_rescan = (occupied_bytes(memory_) / sizeof(Slot)) + (memory_.granules() / Bitmap::word_bits);
  if (steps_in_vain_ <= 2 * one_rescan * active_.size() || phase_is_over()) return;
  witness_.fail(fmt::format("never ends: {} steps in a row found nothing new", steps_in_vain_));
}

void PlayedWorkers::finish_phase() {
  while (!phase_is_over()) step();
}

void PlayedWorkers::require_nothing_pending(const Judge& judge, const Reachable& among) {
  const ReferenceBuffer left = judge.unmarked(among);
  begin_phase(cast_.workers);
  while (!absent_.empty()) activate_one_of(absent_);
  finish_phase();
  judge.nothing_was_pending(left, among);
  // Real threads would resume at once each time, and so would hardly ever be idle all together.
  if (cast_.workers > 1 && marking_.marker().has_stealable_work()) {
    witness_.fail("never ends: has_stealable_work() stays true, though no worker finds any");
  }
}

std::size_t progress_of(const HeapMemory& memory, const Marking& marking) {
  return std::min(counted_bytes(memory, marking), occupied_bytes(memory));
}

}  // namespace g1
