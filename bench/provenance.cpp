#include "bench/provenance.h"

#include <fmt/chrono.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "bench/topology_command.h"
#include "g1/options/options_json.h"
#include "g1/telemetry/json_parts.h"

namespace g1 {
namespace {

#ifdef G1LAB_COMMIT
constexpr std::string_view built_commit = G1LAB_COMMIT;
#else
constexpr std::string_view built_commit;
#endif

#ifdef __clang__
constexpr const char* compiler_name = __VERSION__;
#else
constexpr const char* compiler_name = "GCC " __VERSION__;
#endif

std::array<double, 3> load_average() {
  std::array<double, 3> load{};
  ::getloadavg(load.data(), static_cast<int>(load.size()));
  for (double& average : load) average = rounded(average);
  return load;
}

std::vector<std::string> parts_of_file(const std::string& path, char separator) {
  std::ifstream file{path};
  std::vector<std::string> parts;
  for (std::string part; std::getline(file, part, separator);) parts.push_back(part);
  return parts;
}

nlohmann::json cpu_model() {
  std::ifstream file{"/proc/cpuinfo"};
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return {};
}

nlohmann::json governor_of(unsigned cpu) {
  const auto lines = parts_of_file(fmt::format("/sys/devices/system/cpu/cpu{}/cpufreq/scaling_governor", cpu), '\n');
  return lines.empty() ? nlohmann::json() : nlohmann::json(lines.front());
}

}  // namespace

Provenance::Provenance() : load_at_start_{load_average()} {}

void Provenance::end() { load_at_end_ = load_average(); }

nlohmann::json Provenance::json(const Options& options, std::uint64_t seed) const {
  const Topology& machine = Topology::machine();
  return {{"version", G1LAB_VERSION},
          {"commit", built_commit.empty() ? nlohmann::json() : nlohmann::json(built_commit)},
          {"compiler", compiler_name},
          {"arguments", parts_of_file("/proc/self/cmdline", '\0')},
          {"flags", flags_json(options)},
          {"seed", seed},
          {"topology", topology_json(machine, options.settings)["machine"]},
          {"cpu_model", cpu_model()},
          {"governor", governor_of(machine.cpus().front().id)},
          {"load_average", {{"start", load_at_start_}, {"end", load_at_end_}}},
          {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(date_)))}};
}

}  // namespace g1
