#include "g1/telemetry/result.h"

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "g1/telemetry/json_parts.h"

namespace g1 {
namespace {

// One record at a time and one to a line: as a single tree, a long run's records would take gigabytes.
template <class Record>
void write_records(OutputFile& out, const std::string& key, const std::deque<Record>& records,
                   nlohmann::json (*json_of)(const Record&)) {
  out.write(",\n  \"" + key + "\": [");
  std::string_view separator = "\n    ";
  for (const Record& record : records) {
    out.write(separator);
    // A plug-in names its own figures, and a name that is not UTF-8 must not cost the result.
    out.write(json_of(record).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    separator = ",\n    ";
  }
  out.write("\n  ]");
}

}  // namespace

void write_result(OutputFile& out, const nlohmann::json& run, const Recorder& recorder) {
  nlohmann::json head = summary_json(recorder.summary());
  head.update(run);
  head["schema"] = result_schema;
  head["version"] = G1LAB_VERSION;

  constexpr std::string_view closing = "\n}";
  const std::string text = head.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
  out.write(std::string_view(text).substr(0, text.size() - closing.size()));
  write_records(out, "cycle_phases", recorder.cycle_phases(), cycle_phase_json);
  write_records(out, "marking_records", recorder.markings(), marking_json);
  write_records(out, "pause_records", recorder.pauses(), pause_json);
  out.write(closing);
  out.write("\n");
}

}  // namespace g1
