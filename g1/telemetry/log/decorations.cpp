#include "g1/telemetry/log/decorations.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <iterator>
#include <utility>

#include "g1/telemetry/log/words.h"
#include "regions/errors.h"

namespace g1::logging {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::system_clock;

template <class Unit, class Duration>
auto whole(Duration duration) {
  return std::chrono::floor<Unit>(duration).count();
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string iso_8601(const Stamp& stamp, std::tm (*calendar)(std::time_t)) {
  return fmt::format("{0:%Y-%m-%dT%H:%M:%S}.{1:03}{0:%z}", calendar(system_clock::to_time_t(stamp.wall_time)),
                     whole<milliseconds>(stamp.wall_time.time_since_epoch()) % 1000);
}

struct Decorator {
  std::string_view name;
  std::string_view short_name;
  std::string (*text)(const Stamp&);
};

constexpr std::array<Decorator, decorator_count> decorators{{
    {"time", "t", [](const Stamp& s) { return iso_8601(s, fmt::localtime); }},
    {"utctime", "utc", [](const Stamp& s) { return iso_8601(s, fmt::gmtime); }},
    {"uptime", "u",
     [](const Stamp& s) { return fmt::format("{:.3f}s", std::chrono::duration<double>(s.uptime).count()); }},
    {"timemillis", "tm",
     [](const Stamp& s) { return fmt::format("{}ms", whole<milliseconds>(s.wall_time.time_since_epoch())); }},
    {"uptimemillis", "um", [](const Stamp& s) { return fmt::format("{}ms", whole<milliseconds>(s.uptime)); }},
    {"timenanos", "tn",
     [](const Stamp& s) { return fmt::format("{}ns", whole<nanoseconds>(s.steady_time.time_since_epoch())); }},
    {"uptimenanos", "un", [](const Stamp& s) { return fmt::format("{}ns", s.uptime.count()); }},
    {"hostname", "hn", [](const Stamp&) { return host_name(); }},
    {"pid", "p", [](const Stamp&) { return std::to_string(::getpid()); }},
    {"tid", "ti", [](const Stamp&) { return std::to_string(::gettid()); }},
    {"level", "l", [](const Stamp& s) { return std::string(level_names[static_cast<std::size_t>(s.level)]); }},
    {"tags", "tg", [](const Stamp& s) { return std::string(topic_tags[static_cast<std::size_t>(s.topic)]); }},
}};

std::size_t find_decorator(std::string_view name) {
  std::string names;
  for (std::size_t index = 0; index < decorators.size(); ++index) {
    if (name == decorators[index].name || name == decorators[index].short_name) return index;
    names += fmt::format("{}, ", decorators[index].name);
  }
  throw BadInput(fmt::format("unknown decorator '{}'; the decorators are {}or 'none' alone", name, names));
}

}  // namespace

Decorators parse_decorators(std::string_view list) {
  const std::string names = list.empty() ? "uptime,level,tags" : lower_case(list);
  Decorators chosen;
  if (names == "none") return chosen;
  for (const std::string_view name : split(names, ',')) chosen.set(find_decorator(name));
  return chosen;
}

void Columns::append(const Stamp& stamp, std::string& line) {
  for (std::size_t index = 0; index < decorators.size(); ++index) {
    if (!shown_[index]) continue;
    const std::string text = decorators[index].text(stamp);
    widths_[index] = std::max(widths_[index], text.size());
    fmt::format_to(std::back_inserter(line), "[{:<{}}]", text, widths_[index]);
  }
  if (shown_.any()) line += ' ';
}

std::string expand_file_name(std::string pattern) {
  const std::array<std::pair<std::string_view, std::string>, 3> values{{
      {"%p", std::to_string(::getpid())},
      {"%t", fmt::format("{:%Y-%m-%d_%H-%M-%S}", fmt::localtime(system_clock::to_time_t(system_clock::now())))},
      {"%hn", host_name()},
  }};
  for (const auto& [mark, value] : values) {
    if (const std::size_t at = pattern.find(mark); at != std::string::npos) pattern.replace(at, mark.size(), value);
  }
  return pattern;
}

}  // namespace g1::logging
