// The records are formatted directly, since there may be millions. Their only text is keys, which need no escaping.
#include "bench/logs/log_json.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "g1/telemetry/json_parts.h"
#include "g1/telemetry/result.h"

namespace g1::logs {
namespace {

/// One object on one line.
class RecordText {
 public:
  void open(std::string_view key = {}) {
    if (!key.empty()) add_key(key);
    text_ += '{';
  }
  void close() { text_ += '}'; }

  void count(std::string_view key, std::uint64_t value) {
    add_key(key);
    text_ += fmt::format_int(value).c_str();
  }
  void time(std::string_view key, double ms) {
    add_key(key);
    std::array<char, 32> digits{};
    text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), rounded(ms)));
  }
  void name(std::string_view key, std::string_view value) {
    add_key(key);
    text_.append("\"").append(value).append("\"");
  }
  void flag(std::string_view key, bool value) {
    add_key(key);
    text_ += value ? "true" : "false";
  }

  void write_to(OutputFile& out) {
    out.write(text_);
    text_.clear();
  }

 private:
  void add_key(std::string_view key) { text_.append(text_.ends_with('{') ? "\"" : ",\"").append(key).append("\":"); }

  std::string text_;
};

void add_occupancy(RecordText& text, std::string_view key, const LoggedPause& pause, std::size_t Change::* when) {
  const PauseDetails& details = pause.read_details();
  text.open(key);
  if (pause.sizes) text.count("used_bytes", pause.sizes->used_bytes.*when);
  if (details.eden) text.count("eden", *details.eden.*when);
  if (details.survivor) text.count("survivor", *details.survivor.*when);
  if (details.old) text.count("old", *details.old.*when);
  if (details.humongous) text.count("humongous", *details.humongous.*when);
  text.close();
}

void add_phases(RecordText& text, const std::vector<PhaseLength>& phases) {
  text.open("phases_ms");
  for_each_phase_total(phases, [&text](std::string_view key, double total_ms) { text.time(key, total_ms); });
  text.close();
}

void add_fields(RecordText& text, const LoggedPause& pause) {
  const PauseDetails& details = pause.read_details();
  text.name("kind", pause.title->kind);
  if (!pause.title->cause.empty()) text.name("cause", pause.title->cause);
  if (pause.evacuation_failed()) text.flag("evacuation_failed", true);
  if (!details.phases.empty()) add_phases(text, details.phases);
  if (details.safepoint_ms) text.time("safepoint_ms", *details.safepoint_ms);
  if (details.cpu) {
    text.time("user_ms", details.cpu->user_ms);
    text.time("system_ms", details.cpu->system_ms);
  }
  if (pause.sizes) {
    add_occupancy(text, "before", pause, &Change::before);
    add_occupancy(text, "after", pause, &Change::after);
    text.count("committed_bytes", pause.sizes->committed_bytes);
  }
}

void add_fields(RecordText& text, const LoggedCyclePhase& phase) {
  text.name("phase", phase.key);
  text.flag("aborted", phase.aborted);
}

template <class Record>
void write_logged(OutputFile& out, std::string_view key, const GcLog& log, std::deque<Record> Stretch::* records) {
  out.write(fmt::format(",\n  \"{}\": [", key));
  std::string_view separator = "\n    ";
  RecordText text;
  for (const Stretch& process : log.processes) {
    for (const Record& record : process.*records) {
      text.open();
      text.count("gc_id", record.gc_id);
      if (log.measurement.interval) text.time("start_ms", record.start_ms);
      text.time("length_ms", record.length_ms);
      add_fields(text, record);
      text.close();
      out.write(std::exchange(separator, ",\n    "));
      text.write_to(out);
    }
  }
  out.write("\n  ]");
}

nlohmann::json size_or_null(std::size_t bytes) { return bytes > 0 ? nlohmann::json(bytes) : nlohmann::json(); }

}  // namespace

void write_json(OutputFile& out, const GcLog& log, const RunStatistics& statistics) {
  const Stretch& newest = log.processes.back();
  nlohmann::json head = statistics_json(statistics);
  head["schema"] = result_schema;
  head["version"] = G1LAB_VERSION;
  head["files"] = log.files;
  head["warnings"] = log.warnings;
  head["processes"] = log.processes.size();
  head["collector"] = newest.collector.empty() ? nlohmann::json() : nlohmann::json(newest.collector);
  head["heap"] = {{"region_bytes", size_or_null(newest.region_bytes)},
                  {"max_bytes", size_or_null(newest.max_heap_bytes)}};

  std::string text = head.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize(text.rfind("\n}"));
  out.write(text);
  write_logged(out, "cycle_phases", log, &Stretch::cycle_phases);
  write_logged(out, "pause_records", log, &Stretch::pauses);
  out.write("\n}\n");
}

}  // namespace g1::logs
