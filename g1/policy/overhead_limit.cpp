#include "g1/policy/overhead_limit.h"

#include "g1/policy/arithmetic.h"

namespace g1 {

void OverheadLimit::observe(const Settings& settings, const PauseSample& pause, double long_term_pause_share) {
  if (!settings.use_gc_overhead_limit) return;
  const bool futile = long_term_pause_share >= percent_as_share(settings.gc_time_limit) &&
                      pause.after.available() < percent_rounded_up(pause.after.max, settings.gc_heap_free_limit);
  if (!futile || exceeded()) futile_full_gcs_ = 0;
  if (futile && pause.kind == PauseKind::full) ++futile_full_gcs_;
}

}  // namespace g1
