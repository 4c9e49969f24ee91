#include "concurrent/mark_worker.h"

namespace g1 {

bool MarkWorker::take_array_slice() const {
  const Slots slice = backlog.take_slice();
  with_tracer([&](auto tracer) { tracer.scan(slice, [&](Reference child) { inbox.push_back(child); }); });
  return !slice.empty();
}

}  // namespace g1
