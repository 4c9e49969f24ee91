#include "concurrent/clock.h"

#include <sys/resource.h>

#include <ctime>

#include "regions/units.h"

namespace g1 {

ProcessUsage process_usage() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto ms = [](timeval time) {
    return (1e3 * static_cast<double>(time.tv_sec)) + (1e-3 * static_cast<double>(time.tv_usec));
  };
  return {ms(usage.ru_utime), ms(usage.ru_stime), static_cast<std::size_t>(usage.ru_maxrss) * kb};
}

double thread_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (1e3 * static_cast<double>(time.tv_sec)) + (1e-6 * static_cast<double>(time.tv_nsec));
}

}  // namespace g1
