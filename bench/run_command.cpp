#include "bench/run_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "bench/console.h"
#include "bench/exit_status.h"
#include "bench/interruption.h"
#include "bench/progress_line.h"
#include "bench/report.h"
#include "bench/run_result.h"
#include "concurrent/clock.h"
#include "g1/stress.h"
#include "g1/telemetry/log/config.h"
#include "g1/telemetry/result.h"
#include "regions/errors.h"

namespace g1 {
namespace {

Parameters parameters_of(const RunRequest& request, const Parameters& defaults) {
  return {.size = request.size.value_or(defaults.size),
          .ops = request.ops.value_or(defaults.ops),
          .threads = request.threads.value_or(defaults.threads),
          .seed = request.seed.value_or(defaults.seed),
          .gcs = request.gcs.value_or(defaults.gcs)};
}

Options options_of(const RunRequest& request, std::uint64_t seed) {
  HeapRequest heap = request.heap;
  if (request.stress) {
    const std::vector<std::string> flags = stress_flags(seed);
    heap.jvm_arguments.insert(heap.jvm_arguments.begin(), flags.begin(), flags.end());
  }
  Options options = resolve(heap);
  options.settings.stress = request.stress;
  options.settings.stress_seed = seed;
  return options;
}

// A log on the screen shows progress already, and the two would garble each other.
bool logs_to_a_stream(const Settings& settings) {
  return std::ranges::any_of(logging::parse_config(settings.logs).outputs, [](const logging::OutputConfig& output) {
    return output.target.kind != logging::Target::Kind::file;
  });
}

void refuse_shared_file(const Settings& settings, const std::string& json_path) {
  namespace fs = std::filesystem;
  for (const logging::OutputConfig& output : logging::parse_config(settings.logs).outputs) {
    if (output.target.kind == logging::Target::Kind::file && !fs::is_other(json_path) &&
        fs::weakly_canonical(fs::absolute(output.target.file_pattern)) ==
            fs::weakly_canonical(fs::absolute(json_path))) {
      throw BadInput("--json and -Xlog both name " + json_path);
    }
  }
}

/// Runs `step`, and notes in `run` if the heap fails in it.
template <class Step>
void note_failure(RunResult& run, Step step) {
  const auto note = [&run](Outcome outcome, const std::exception& error) {
    run.outcome = outcome;
    run.error = error.what();
    run.checksum.reset();
  };
  try {
    step();
  } catch (const OutOfMemory& error) {
    note(Outcome::out_of_memory, error);
  } catch (const VerifyFailed& error) {
    note(Outcome::verify_failed, error);
  }
}

void note_resources(RunResult& run, Instant start) {
  const ProcessUsage usage = process_usage();
  run.wall_ms = ms_between(start, now());
  run.user_ms = usage.user_ms;
  run.system_ms = usage.system_ms;
  run.peak_resident_bytes = usage.peak_resident_bytes;
}

/// Fills in `run`. Returns why the log is incomplete, if it is: that must not cost the result too.
std::optional<BadInput> measure(RunResult& run, const Settings& settings, Recorder& recorder, Progress& progress) {
  const Instant start = now();
  Heap heap(settings, {&recorder});
  std::optional<ProgressLine> progress_line;
  if (!logs_to_a_stream(settings)) {
    progress_line.emplace([&] {
      return fmt::format("{}: {} of {} ops, {} pauses", run.workload, progress.ops_done.load(), run.parameters.ops,
                         recorder.pause_count());
    });
  }
  note_failure(run, [&] {
    run.checksum = run_workload(heap, find_workload(run.workload), run.parameters, progress);
    if (!run.checksum) run.outcome = Outcome::interrupted;
  });
  std::optional<BadInput> log_error;
  try {
    heap.close();
  } catch (const BadInput& error) {
    log_error = error;
  }
  note_failure(run, [&] { heap.check_verified(); });
  run.ops_done = progress.ops_done;
  note_resources(run, start);
  return log_error;
}

}  // namespace

int run_command(const RunRequest& request) {
  const Workload& workload = find_workload(request.workload);
  RunResult run;
  run.workload = workload.name;
  run.parameters = parameters_of(request, workload.defaults);
  validate(workload, run.parameters);
  Options options = options_of(request, request.stress_seed.value_or(run.parameters.seed));
  const Report report(request.json);
  if (report.json_is_standard_output()) {
    for (std::string& log : options.settings.logs) log = logging::avoid_standard_output(log);
  } else if (request.json) {
    refuse_shared_file(options.settings, *request.json);
  }
  // A log that is piped into `head` must not cost the result. With none to write, the run may as well end there.
  if (request.json) std::signal(SIGPIPE, SIG_IGN);

  Progress progress;
  const Interruption interruption(progress.stop);
  Recorder recorder(report.wants_json() ? Recorder::Keep::everything : Recorder::Keep::summary);
  const std::optional<BadInput> log_error = measure(run, options.settings, recorder, progress);

  if (log_error) tell(log_error->what());
  if (!run.error.empty()) tell(run.error);
  report.deliver(run_table(run, recorder.summary()),
                 std::function([&](OutputFile& out) { write_result(out, run_json(run, options), recorder); }));

  if (run.outcome == Outcome::verify_failed) return exit_status::verify_failed;
  if (run.outcome == Outcome::out_of_memory) return exit_status::out_of_memory;
  if (run.outcome == Outcome::interrupted) return exit_status::interrupted_by(Interruption::signal());
  return log_error ? exit_status::bad_input : exit_status::done;
}

}  // namespace g1
