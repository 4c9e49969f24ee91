#include "concurrent/counters.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "regions/check.h"

namespace g1 {
namespace {

struct PerfEvent {
  std::string_view name;
  std::uint32_t type;
  std::uint64_t config;
  bool in_kernel = false;  // in user mode alone it would always read 0
};

constexpr std::uint64_t dtlb_read_misses = std::uint64_t{PERF_COUNT_HW_CACHE_DTLB} |
                                           (std::uint64_t{PERF_COUNT_HW_CACHE_OP_READ} << 8U) |
                                           (std::uint64_t{PERF_COUNT_HW_CACHE_RESULT_MISS} << 16U);

constexpr std::array perf_events{
    PerfEvent{"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    PerfEvent{"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    PerfEvent{"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    PerfEvent{"dtlb_misses", PERF_TYPE_HW_CACHE, dtlb_read_misses},
    PerfEvent{"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    PerfEvent{"task_clock_ns", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    PerfEvent{"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    PerfEvent{"context_switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, true},
};

std::vector<pid_t> threads_in(Counters::Scope scope) {
  if (scope == Counters::Scope::none) return {};
  if (scope == Counters::Scope::thread) return {gettid()};
  std::vector<pid_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/task"}) {
    threads.push_back(std::stoi(entry.path().filename()));
  }
  return threads;
}

/// Returns -1 and sets errno if it fails.
int open_event(const PerfEvent& event, pid_t thread, bool inherited) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.inherit = inherited;
  attributes.exclude_kernel = !event.in_kernel;
  attributes.exclude_hv = true;
  return static_cast<int>(syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

std::string why_not_counted(int error) {
  if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP) return "the machine has no such counter";
  if (error == EACCES || error == EPERM) return "not permitted; see kernel.perf_event_paranoid and any seccomp filter";
  return std::generic_category().message(error);
}

}  // namespace

void add_counts(Counts& total, const Counts& more) {
  for (const auto& [name, count] : more) total[name] += count;
}

Counters::Counters(Scope scope) {
  const std::vector<pid_t> threads = threads_in(scope);
  for (const PerfEvent& event : perf_events) {
    const std::size_t first = sources_.size();
    for (const pid_t thread : threads) {
      if (const int descriptor = open_event(event, thread, scope == Scope::process); descriptor >= 0) {
        sources_.push_back({event.name, descriptor});
      } else if (errno != ESRCH) {  // which means that the thread has ended
        missing_[event.name] = why_not_counted(errno);
        // A count of some of the threads would pass for one of all.
        for (; sources_.size() > first; sources_.pop_back()) close(sources_.back().descriptor);
        break;
      }
    }
  }
}

Counters::~Counters() {
  for (const Source& source : sources_) close(source.descriptor);
}

std::vector<CounterWatch::Reading> CounterWatch::read() const {
  std::vector<Reading> readings;
  for (const Counters::Source& source : counters_.sources_) {
    const ssize_t bytes = ::read(source.descriptor, &readings.emplace_back(), sizeof(Reading));
    require(bytes == sizeof(Reading), "an open counter can be read");
  }
  return readings;
}

Counts CounterWatch::lap() {
  const std::vector<Reading> earlier = std::exchange(last_, read());
  Counts counts;
  for (std::size_t index = 0; index < last_.size(); ++index) {
    const auto gain = [&](std::uint64_t Reading::* field) {
      return static_cast<double>(static_cast<std::int64_t>(last_[index].*field - earlier[index].*field));
    };
    const double running_ns = gain(&Reading::running_ns);
    const double scale = running_ns > 0 ? gain(&Reading::enabled_ns) / running_ns : 1;
    counts[counters_.sources_[index].name] += gain(&Reading::count) * scale;
  }
  return counts;
}

}  // namespace g1
