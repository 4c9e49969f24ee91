#include "g1/telemetry/log/writer.h"

#include <algorithm>
#include <iterator>

namespace g1::logging {
namespace {

RotatingFile open(const OutputConfig& output, const std::string& path) {
  if (output.target.kind == Target::Kind::standard_output) return RotatingFile(OutputFile::standard_output());
  if (output.target.kind == Target::Kind::standard_error) return RotatingFile(OutputFile::standard_error());
  return {path, output.rotation};
}

}  // namespace

Writer::Writer(const Config& config) {
  std::vector<std::string> paths;
  for (const OutputConfig& output : config.outputs) {
    const std::string& pattern = output.target.file_pattern;
    const std::string& path = paths.emplace_back(output.target.literal ? pattern : expand_file_name(pattern));
    if (output.target.kind == Target::Kind::file) require_writable(path, path);
  }
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const OutputConfig& output = config.outputs[index];
    outputs_.push_back({output.thresholds, Columns(output.decorators), open(output, paths[index])});
  }
}

void Writer::set_origin(std::chrono::system_clock::time_point wall_time) {
  wall_origin_ = wall_time;
  steady_origin_ = std::chrono::steady_clock::now() - (std::chrono::system_clock::now() - wall_time);
}

void Writer::at(double time_ms, std::optional<unsigned> gc_id) {
  uptime_ = std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double, std::milli>(time_ms));
  gc_id_ = gc_id;
}

bool Writer::wants(Level level, Topic topic) const {
  return std::ranges::any_of(outputs_, [&](const Output& output) { return output.wants(level, topic); });
}

void Writer::flush() {
  for (Output& output : outputs_) output.file.flush();
}

void Writer::write(Level level, Topic topic, fmt::string_view format, fmt::format_args args) {
  for (Output& output : outputs_) {
    if (!output.wants(level, topic)) continue;
    line_.clear();
    output.columns.append({uptime_, wall_origin_ + uptime_, steady_origin_ + uptime_, level, topic}, line_);
    if (gc_id_) fmt::format_to(std::back_inserter(line_), "GC({}) ", *gc_id_);
    fmt::vformat_to(std::back_inserter(line_), format, args);
    line_ += '\n';
    output.file.write(line_);
  }
}

}  // namespace g1::logging
