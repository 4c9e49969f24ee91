#include "g1/reporter.h"

#include <algorithm>

#include "g1/telemetry/log.h"

namespace g1 {
namespace {

std::vector<Sink*> with_log(std::vector<Sink*> sinks, Sink* log) {
  if (log != nullptr) sinks.push_back(log);
  return sinks;
}

}  // namespace

Reporter::Reporter(const Settings& settings, std::vector<Sink*> sinks)
    : counters_{settings.counters ? Counters::Scope::process : Counters::Scope::none},
      wants_detail_{
          std::ranges::any_of(sinks, [](const Sink* sink) { return sink != nullptr && sink->wants_detail(); })},
      log_{make_log_sink(settings)},
      stream_{with_log(std::move(sinks), log_.get())} {}

double Reporter::gc_cpu_ms() {
  // First, because reading a running thread's clock also brings the process's total up to date with it.
  const double others_ms = program_.cpu_ms() + stream_.cpu_ms();
  const ProcessUsage process = process_usage();
  return process.user_ms + process.system_ms - others_ms;
}

void Reporter::mutator_attached(const void* mutator) { program_.add(mutator); }

void Reporter::mutator_detached(const void* mutator) {
  const Instant attached = program_.remove(mutator);
  if (wants_detail_) publish(MutatorEnded{ms(attached), ms()});
}

void Reporter::publish(Event event) {
  const auto* ended = std::get_if<CyclePhaseEnded>(&event);
  if (ended != nullptr && ended->phase == CyclePhase::mark_cycle && !ended->aborted) ++completed_cycles_;
  const std::scoped_lock lock{order_};
  stream_.publish(std::move(event));
}

void Reporter::publish_after(const std::function<void()>& action, std::vector<PauseEvent> pauses) {
  const std::scoped_lock lock{order_};
  action();
  for (PauseEvent& pause : pauses) stream_.publish(std::move(pause));
}

}  // namespace g1
