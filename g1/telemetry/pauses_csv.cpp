#include "g1/telemetry/pauses_csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <type_traits>

#include "g1/telemetry/names.h"

namespace g1 {
namespace {

/// Calls `cell(name, suffix, value)` for each column. No text here needs quotes.
template <class Cell>
void for_each_column(const PauseEvent& pause, Interval measured, Cell cell) {
  const PauseSample& sample = pause.sample;
  cell("gc_id", "", pause.gc_id);
  cell("kind", "", name_of(sample.kind).key);
  cell("cause", "", name_of(pause.cause).key);
  cell("measured", "", sample.start_ms >= measured.start_ms && sample.start_ms <= measured.end_ms ? 1 : 0);
  cell("start", "_ms", sample.start_ms);
  cell("length", "_ms", sample.length_ms);
  cell("predicted", "_ms", pause.predicted_ms());
  cell("safepoint", "_ms", pause.safepoint_ms);
  cell("user", "_ms", pause.user_ms);
  cell("system", "_ms", pause.system_ms);
  cell("workers", "", pause.workers);
  for (int number = 0; number <= static_cast<int>(Phase::reset_metadata); ++number) {
    const auto phase = static_cast<Phase>(number);
    const auto found = std::ranges::find(pause.phases, phase, &PhaseTime::phase);
    cell(name_of(phase).key, "_ms", found == pause.phases.end() ? std::nullopt : std::optional{found->length_ms});
  }
  for (const auto& [when, heap] : {std::pair{"_before", sample.before}, {"_after", sample.after}}) {
    cell("eden", when, heap.eden);
    cell("survivor", when, heap.survivor);
    cell("old", when, heap.old);
    cell("humongous", when, heap.humongous);
    cell("committed", when, heap.committed);
    cell("used_bytes", when, heap.used_bytes);
  }
  const EvacuationCosts& work = sample.evacuation;
  cell("old_regions_collected", "", work.old_regions);
  cell("failed_regions", "", pause.failed_regions);
  cell("copied", "_bytes", work.copied_bytes);
  cell("promoted", "_bytes", work.promoted_bytes);
  cell("humongous_reclaimed", "_bytes", sample.humongous_reclaimed_bytes);
  cell("remset", "_bytes", pause.remset_bytes);
  cell("pending", "_cards", work.pending_cards);
  cell("remset", "_cards", work.remset_cards);
  cell("scanned", "_cards", work.scanned_cards);
}

template <class Value>
void append_cell(std::string& row, const Value& value) {
  if constexpr (std::is_convertible_v<Value, std::optional<double>> && !std::is_integral_v<Value>) {
    if (const std::optional<double> ms = value) fmt::format_to(std::back_inserter(row), "{:.6f}", *ms);
  } else {
    fmt::format_to(std::back_inserter(row), "{}", value);
  }
  row += ',';
}

}  // namespace

void write_pauses_csv(OutputFile& out, const std::deque<PauseEvent>& pauses, Interval measured) {
  std::string row;
  const auto end_row = [&] {
    row.back() = '\n';
    out.write(row);
    row.clear();
  };
  for_each_column({}, measured, [&](std::string_view name, std::string_view suffix, const auto& /*value*/) {
    append_cell(row.append(name), suffix);
  });
  end_row();
  for (const PauseEvent& pause : pauses) {
    for_each_column(pause, measured,
                    [&](std::string_view, std::string_view, const auto& value) { append_cell(row, value); });
    end_row();
  }
}

}  // namespace g1
