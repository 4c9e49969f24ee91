#include "g1/reporter.h"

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
      log_{make_log_sink(settings)},
      stream_{with_log(std::move(sinks), log_.get())} {}

void Reporter::publish(Event event) {
  const std::scoped_lock lock{order_};
  stream_.publish(std::move(event));
}

void Reporter::publish_after(const std::function<void()>& action, std::vector<PauseEvent> pauses) {
  const std::scoped_lock lock{order_};
  action();
  for (PauseEvent& pause : pauses) stream_.publish(std::move(pause));
}

}  // namespace g1
