#include "bench/output_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "g1/telemetry/pauses_csv.h"
#include "g1/telemetry/trace.h"
#include "regions/errors.h"

namespace g1 {
namespace {

constexpr const char* log_name = "gc.log";
constexpr const char* pauses_name = "pauses.csv";
constexpr const char* trace_name = "trace.json";
constexpr const char* regions_name = "regions.jsonl";
constexpr const char* result_name = "result.json";
constexpr const char* result_draft_name = "result.json.part";

}  // namespace

OutputFolder::OutputFolder(const std::string& path) : path_{path} {
  const auto refuse = [&](std::string_view cause) { throw BadInput(fmt::format("--out {}: {}", path, cause)); };
  std::error_code error;
  created_ = std::filesystem::create_directories(path_, error);
  if (error) refuse(error.message());
  const bool empty = std::filesystem::is_empty(path_, error);
  if (error) refuse(error.message());
  if (!empty) {
    refuse(fmt::format("the folder holds {}; name a new or an empty one",
                       exists(path_ / result_name, error) ? "an earlier run" : "other files"));
  }
  // Of two runs that start at once, only one can make the log.
  std::FILE* claim = std::fopen(log_path().c_str(), "wx");
  if (claim == nullptr) refuse(std::generic_category().message(errno));
  std::fclose(claim);
}

OutputFolder::~OutputFolder() {
  if (filled_) return;
  std::error_code already_failing;
  std::filesystem::remove(log_path(), already_failing);
  if (created_) std::filesystem::remove(path_, already_failing);
}

std::filesystem::path OutputFolder::log_path() const { return path_ / log_name; }

void OutputFolder::refuse_own_file(const std::filesystem::path& file, std::string_view option) const {
  std::error_code unresolved;  // such as a pipe's name in /dev/fd
  const std::filesystem::path resolved = weakly_canonical(absolute(file), unresolved);
  for (const char* name : {log_name, pauses_name, trace_name, regions_name, result_name, result_draft_name}) {
    if (resolved == canonical(path_) / name)
      throw BadInput(fmt::format("--out and {} both name {}", option, file.string()));
  }
}

void OutputFolder::fill(const Recorder& recorder, Instant origin,
                        const std::function<void(OutputFile&)>& write_result) {
  filled_ = true;
  const auto write = [&](const char* name, const std::function<void(OutputFile&)>& content) {
    OutputFile out{path_ / name, (path_ / name).string()};
    content(out);
    out.close();
  };
  write(pauses_name, [&](OutputFile& out) { write_pauses_csv(out, recorder.pauses(), recorder.summary().measured()); });
  write(trace_name, [&](OutputFile& out) { write_trace(out, recorder, origin); });
  write(regions_name, [&](OutputFile& out) { recorder.regions().write(out, recorder.pauses()); });
  write(result_draft_name, write_result);
  move_file(path_ / result_draft_name, path_ / result_name);
}

}  // namespace g1
