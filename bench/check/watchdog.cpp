#include "bench/check/watchdog.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>
#include <thread>

namespace g1 {
namespace {

constexpr std::chrono::duration<double> watchdog_tick{0.01};

[[noreturn]] void throw_errno(const char* action) { throw std::system_error{errno, std::generic_category(), action}; }

auto make_shared_witness() {
  void* memory = ::mmap(nullptr, sizeof(Witness), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw_errno("cannot map memory for the check");
  const auto unmap = [](Witness* witness) { ::munmap(witness, sizeof(Witness)); };
  return std::unique_ptr<Witness, decltype(unmap)>{new (memory) Witness, unmap};
}

[[noreturn]] void be_child(pid_t parent, Witness& witness, const std::function<void(Witness&)>& body) {
  // A marker that never ends must not outlive an interrupted command.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) std::_Exit(EXIT_FAILURE);
  // What a marker prints must not end up in the JSON.
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    body(witness);
  } catch (const std::exception& error) {
    witness.fail(fmt::format("exception: {}", error.what()));
  }
  witness.finished = true;
  ::_exit(EXIT_SUCCESS);
}

double cpu_seconds_of(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

/// False if any thread runs, waits for a CPU or a disk, or is stopped by a debugger.
bool all_threads_sleep(pid_t process) {
  std::error_code gone;
  std::filesystem::directory_iterator thread{fmt::format("/proc/{}/task", process), gone};
  for (; !gone && thread != std::filesystem::directory_iterator{}; thread.increment(gone)) {
    std::string line;
    std::getline(std::ifstream{thread->path() / "stat"}, line);
    const std::size_t name_end = line.rfind(')');
    if (name_end == std::string::npos || line.compare(name_end, 3, ") S") != 0) return false;
  }
  return !gone;
}

std::string fault_of_exit(int status, const Witness& witness) {
  if (!witness.fault().empty()) return std::string{witness.fault()};
  if (WIFSIGNALED(status))
    return fmt::format("crash: signal {} ({})", WTERMSIG(status), ::sigdescr_np(WTERMSIG(status)));
  if (witness.finished && WEXITSTATUS(status) == 0) return "";
  return fmt::format("crash: the process exited with status {}", WEXITSTATUS(status));
}

std::string watch(pid_t child, const Witness& witness, double patience_seconds) {
  std::uint64_t beats = 0;
  double cpu_at_beat = 0;
  double asleep = 0;
  int status = 0;
  for (pid_t ended = 0; ended != child; ended = ::waitpid(child, &status, WNOHANG)) {
    if (ended < 0) throw_errno("cannot wait for the check's process");
    std::this_thread::sleep_for(watchdog_tick);
    const double cpu = cpu_seconds_of(child);
    if (witness.beats() != beats) {
      beats = witness.beats();
      cpu_at_beat = cpu;
      asleep = 0;
    } else if (all_threads_sleep(child)) {
      asleep += watchdog_tick.count();
    }
    if (cpu - cpu_at_beat + asleep < patience_seconds) continue;
    ::kill(child, SIGKILL);
    ::waitpid(child, &status, 0);
    return fmt::format(
        "hang: no progress in {:.1f} s on a CPU and {:.1f} s asleep; a step never returns, or the workers never end",
        cpu - cpu_at_beat, asleep);
  }
  return fault_of_exit(status, witness);
}

}  // namespace

WatchedRun run_watched(double patience_seconds, const std::function<void(Witness&)>& body) {
  const auto witness = make_shared_witness();
  const pid_t parent = ::getpid();
  // If it were inherited as ignored, the child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child < 0) throw_errno("cannot start a process for the check");
  if (child == 0) be_child(parent, *witness, body);
  std::string fault = watch(child, *witness, patience_seconds);
  return {std::move(fault), witness->case_index, witness->seed, std::string{witness->setup()}, witness->tally};
}

}  // namespace g1
