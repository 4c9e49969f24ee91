#include "bench/logs/processes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

namespace g1::logs {
namespace {

// Threads may write their lines a little out of order, and a wall clock is corrected now and then.
constexpr double clock_slack_ms = 1000;
// Two logs of one process stamp a line separately.
constexpr double same_time_ms = 2;
// Each stretch is compared with this many processes, so that a crash loop's log takes linear time.
constexpr std::size_t max_candidates = 64;

/// The first pause that is not Remark or Cleanup, whose ids may be much older.
const LoggedPause* leading_pause(const Stretch& stretch) {
  const auto pause = std::ranges::find_if(stretch.pauses, [](const LoggedPause& p) { return !p.title->is_in_cycle(); });
  return pause == stretch.pauses.end() ? nullptr : &*pause;
}

/// How many GC ids lie between the two. Empty if `next` cannot be a later part of the same process.
std::optional<std::uint64_t> id_step(const Stretch& process, const Stretch& next) {
  const Stamp& end = process.last;
  const Stamp& start = next.first;
  if (next.starts_process || start.clock != end.clock || start.ms < end.ms - clock_slack_ms) return std::nullopt;
  if (start.wall_ms && end.wall_ms &&
      std::abs((*start.wall_ms - *end.wall_ms) - (start.ms - end.ms)) > clock_slack_ms) {
    return std::nullopt;
  }
  const LoggedPause* pause = leading_pause(next);
  if (pause == nullptr) return 0;
  const std::uint64_t highest_id = process.highest_id.value_or(0);
  if (pause->title->has_new_id() && pause->gc_id + 1 < highest_id) return std::nullopt;
  return pause->gc_id - std::min(pause->gc_id, highest_id);
}

bool is_same_pause(const LoggedPause& a, const LoggedPause& b) {
  return a.gc_id == b.gc_id && a.title == b.title && a.length_ms == b.length_ms &&
         std::abs(a.start_ms - b.start_ms) <= same_time_ms;
}

using PauseIterator = std::deque<LoggedPause>::iterator;

/// The pauses of the process that `next` begins with too.
std::ranges::subrange<PauseIterator> repeated_pauses(Stretch& process, const Stretch& next) {
  if (next.pauses.empty() || next.pauses.front().gc_id > process.highest_id) return {};
  if (next.first.wall_ms > process.last.wall_ms && process.last.wall_ms) return {};
  const LoggedPause& wanted = next.pauses.front();
  const auto end = process.pauses.end();
  auto same = std::ranges::lower_bound(process.pauses, wanted.end_ms() - same_time_ms, {}, &LoggedPause::end_ms);
  while (same != end && same->end_ms() <= wanted.end_ms() + same_time_ms && !is_same_pause(*same, wanted)) ++same;
  const auto [rest, next_rest] = std::mismatch(same, end, next.pauses.begin(), next.pauses.end(), is_same_pause);
  // A copy agrees until one of the two ends.
  if (rest != end && next_rest != next.pauses.end()) return {};
  return {same, rest};
}

void drop_repeats(Stretch& process, Stretch& next, std::ranges::subrange<PauseIterator> originals) {
  // Of a plain log and a detailed one, keep the details.
  for (LoggedPause& kept : originals) {
    if (auto& details = next.pauses.front().details) {
      if (!kept.read_details().phases.empty()) details->phases.clear();
      kept.edit_details().fill_from(*details);
    }
    next.pauses.pop_front();
  }
  next.of_earlier_pause = {};
  process.next_pause_id.reset();
  if (next.cycle_phases.size() > process.cycle_phases.size() && next.starts_process) process.cycle_phases.clear();
  if (process.cycle_phases.empty()) return;
  const LoggedCyclePhase last = process.cycle_phases.back();
  std::erase_if(next.cycle_phases, [&](const LoggedCyclePhase& phase) {
    return phase.start_ms + phase.length_ms <= last.start_ms + last.length_ms;
  });
}

/// Gives a pause the lines that a rotation left in another file.
void mend_seam(Stretch& process, Stretch& next) {
  if (!process.pauses.empty() && (next.of_earlier_pause.cpu || next.of_earlier_pause.safepoint_ms)) {
    process.pauses.back().edit_details().fill_from(next.of_earlier_pause);
  }
  if (!next.pauses.empty() && process.next_pause_id == next.pauses.front().gc_id) {
    next.pauses.front().edit_details().fill_from(process.of_next_pause);
  } else if (next.pauses.empty() && (!next.next_pause_id || next.next_pause_id == process.next_pause_id)) {
    next.of_next_pause.fill_from(process.of_next_pause);
    next.next_pause_id = process.next_pause_id;
  }
}

void extend(Stretch& process, Stretch next) {
  process.rank = std::max(process.rank, next.rank);
  process.region_bytes = std::max(process.region_bytes, next.region_bytes);
  process.max_heap_bytes = std::max(process.max_heap_bytes, next.max_heap_bytes);
  process.highest_id = std::max(process.highest_id, next.highest_id);
  if (next.last.ms > process.last.ms) process.last = next.last;
  process.of_next_pause = std::move(next.of_next_pause);
  process.next_pause_id = next.next_pause_id;
  std::ranges::move(next.pauses, std::back_inserter(process.pauses));
  std::ranges::move(next.cycle_phases, std::back_inserter(process.cycle_phases));
}

class Joiner {
 public:
  void add(Stretch next) {
    Stretch* best = nullptr;
    std::pair<std::uint64_t, double> best_distance;
    for (Stretch& process : processes_ | std::views::reverse | std::views::take(max_candidates)) {
      if (const auto originals = repeated_pauses(process, next); !originals.empty()) {
        if (repeats_ == 0) first_repeat_ = next.file;
        repeats_ += originals.size();
        drop_repeats(process, next, originals);
        extend(process, std::move(next));
        return;
      }
      const auto step = id_step(process, next);
      if (!step) continue;
      const std::pair distance{std::max(*step, max_id_step), std::abs(next.first.ms - process.last.ms)};
      if (best == nullptr || distance < best_distance) {
        best = &process;
        best_distance = distance;
      }
    }
    if (best != nullptr) {
      continue_process(*best, std::move(next), best_distance.first);
    } else if (next.starts_process || next.highest_id) {
      processes_.push_back(std::move(next));
    }
  }

  std::deque<Stretch> finish(std::vector<std::string>& warnings) {
    if (repeats_ > 0)
      warnings.push_back(
          fmt::format("{} pauses are given more than once, first in {}; each counts once", repeats_, first_repeat_));
    if (gaps_ > 0) {
      warnings.push_back(fmt::format(
          "collections are missing {}{}; the share of time in pauses is too low, and the utilisation may be too high",
          first_gap_, gaps_ > 1 ? fmt::format(", and in {} more places", gaps_ - 1) : ""));
    }
    return std::move(processes_);
  }

 private:
  void continue_process(Stretch& process, Stretch next, std::uint64_t step) {
    if (step > max_id_step && (process.starts_process || leading_pause(process) != nullptr)) {
      next.pauses.front().follows_gap = true;
      if (gaps_++ == 0) first_gap_ = fmt::format("before GC({}) in {}", leading_pause(next)->gc_id, next.file);
    } else {
      mend_seam(process, next);
    }
    extend(process, std::move(next));
  }

  std::deque<Stretch> processes_;
  std::size_t repeats_ = 0;
  std::string first_repeat_;
  std::size_t gaps_ = 0;
  std::string first_gap_;
};

bool all_have_wall_time(const std::deque<Stretch>& stretches) {
  return std::ranges::all_of(stretches, [](const Stretch& stretch) { return stretch.first.wall_ms.has_value(); });
}

}  // namespace

std::deque<Stretch> join_processes(std::deque<Stretch> stretches, std::vector<std::string>& warnings) {
  const bool by_wall_time = all_have_wall_time(stretches);
  const auto beginning = [by_wall_time](const Stretch& stretch) {
    const LoggedPause* pause = leading_pause(stretch);
    return std::tuple(by_wall_time ? stretch.first.wall_ms.value_or(0) : stretch.first.ms, !stretch.starts_process,
                      pause != nullptr ? pause->gc_id : stretch.highest_id.value_or(UINT64_MAX), stretch.rank);
  };
  std::ranges::sort(stretches, {}, beginning);
  Joiner joiner;
  for (Stretch& stretch : stretches) joiner.add(std::move(stretch));
  std::deque<Stretch> processes = joiner.finish(warnings);
  if (!by_wall_time) std::ranges::sort(processes, {}, &Stretch::rank);
  return processes;
}

}  // namespace g1::logs
