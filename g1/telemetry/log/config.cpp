#include "g1/telemetry/log/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <string_view>

#include "g1/telemetry/log/selection.h"
#include "g1/telemetry/log/words.h"
#include "regions/errors.h"

namespace g1::logging {
namespace {

constexpr std::size_t max_file_count = 1000;

struct Fields {
  std::string_view selections;
  std::string_view output;
  std::string_view decorators;
  std::string_view options;
};

Fields split_fields(std::string_view argument) {
  std::vector<std::string_view> parts = split(argument, ':');
  if (parts.size() > 5 || parts[0] != "-Xlog") {
    throw BadInput("the form is -Xlog[:selections[:output[:decorators[:options]]]]; quote a file name with a colon");
  }
  parts.resize(5);
  return {parts[1], parts[2], parts[3], parts[4]};
}

// Every log is asynchronous and drops nothing, so these ask for what they get anyway.
bool asks_for_async(std::string_view argument) {
  return argument == "-Xlog:async" || argument == "-Xlog:async:drop" || argument == "-Xlog:async:stall";
}

Target parse_target(std::string_view text) {
  if (text.empty() || text == "stdout" || text == "#0") return {Target::Kind::standard_output, {}};
  if (text == "stderr" || text == "#1") return {Target::Kind::standard_error, {}};
  if (text.starts_with("file=")) {
    text.remove_prefix(std::string_view("file=").size());
  } else if (text.find('=') < text.find('"') || text.starts_with('#')) {
    throw BadInput(fmt::format("unknown output '{}'; the outputs are stdout, stderr and file=NAME", text));
  }
  if (text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  if (text.empty()) throw BadInput("the file name is empty");
  if (text.find('"') != std::string_view::npos) throw BadInput("quotes must enclose the whole file name");
  // Opened afresh, these would empty a file that the stream was redirected to.
  if (text == "/dev/stdout") return parse_target("stdout");
  if (text == "/dev/stderr") return parse_target("stderr");
  return {Target::Kind::file, std::string(text)};
}

std::size_t parse_amount(std::string_view option, std::string_view value) {
  std::size_t number = 0;
  const auto [rest, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  const std::string suffix = lower_case({rest, value.data() + value.size()});
  const std::size_t position = suffix.size() == 1 ? std::string_view{"kmg"}.find(suffix[0]) : std::string_view::npos;
  std::size_t unit = suffix.empty() ? 1 : 0;
  if (position != std::string_view::npos) unit = kb << (10 * position);
  if (error != std::errc() || unit == 0 || number > std::numeric_limits<std::size_t>::max() / unit) {
    throw BadInput(fmt::format("{} needs a number, not '{}'", option, value));
  }
  return number * unit;
}

void apply_option(std::string_view option, OutputConfig& output) {
  // No message has more than one line, so either way holds.
  if (option == "foldmultilines=true" || option == "foldmultilines=false") return;
  const std::vector<std::string_view> parts = split(option, '=');
  if (parts.size() != 2 || (parts[0] != "filecount" && parts[0] != "filesize")) {
    throw BadInput(fmt::format("unknown output option '{}'; the options are filecount=N and filesize=SIZE", option));
  }
  if (output.target.kind != Target::Kind::file) throw BadInput(fmt::format("{} applies only to a file", parts[0]));
  (parts[0] == "filecount" ? output.rotation.file_count : output.rotation.file_bytes) =
      parse_amount(parts[0], parts[1]);
  if (output.rotation.file_count > max_file_count) {
    throw BadInput(fmt::format("filecount must be from 0 to {}", max_file_count));
  }
}

OutputConfig& find_or_add(std::vector<OutputConfig>& outputs, const Target& target) {
  const auto found = std::ranges::find(outputs, target, &OutputConfig::target);
  if (found != outputs.end()) return *found;
  OutputConfig& output = outputs.emplace_back();
  output.target = target;
  output.thresholds.fill(Level::off);
  return output;
}

void apply_fields(const Fields& fields, Config& config) {
  OutputConfig& output = find_or_add(config.outputs, parse_target(fields.output));
  for (const std::string_view selection : split(fields.selections.empty() ? "all" : fields.selections, ',')) {
    if (!apply_selection(selection, output.thresholds)) config.idle_selections.emplace_back(selection);
  }
  output.decorators = parse_decorators(fields.decorators);
  if (fields.options.empty()) return;
  for (const std::string_view option : split(fields.options, ',')) apply_option(option, output);
}

}  // namespace

Config parse_config(std::span<const std::string> arguments) {
  Config config;
  for (const std::string& argument : arguments) {
    try {
      if (argument == "-Xlog:disable") {
        config = {};
      } else if (!asks_for_async(argument)) {
        apply_fields(split_fields(argument), config);
      }
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", argument, error.what()));
    }
  }
  return config;
}

std::string avoid_standard_output(const std::string& argument) {
  const Config config = parse_config({&argument, 1});
  if (config.outputs.empty() || config.outputs[0].target.kind != Target::Kind::standard_output) return argument;
  const Fields fields = split_fields(argument);
  return fmt::format("-Xlog:{}:stderr:{}:{}", fields.selections, fields.decorators, fields.options);
}

}  // namespace g1::logging
