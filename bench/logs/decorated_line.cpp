#include "bench/logs/decorated_line.h"

#include <array>
#include <chrono>
#include <cmath>

#include "bench/logs/scanner.h"

namespace g1::logs {
namespace {

/// Such as 2022-08-03T06:58:41.313+0200.
std::optional<double> iso_time_ms(std::string_view text) {
  constexpr std::array<std::string_view, 5> separators{"-", "-", "T", ":", ":"};
  Scanner scanner(text);
  std::array<int, separators.size()> fields{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto field = scanner.whole();
    if (!field || *field > 9999 || !scanner.take(separators[i])) return std::nullopt;
    fields[i] = static_cast<int>(*field);
  }
  const auto seconds = scanner.decimal();
  const bool west = scanner.take("-");
  if (!seconds || !(west || scanner.take("+"))) return std::nullopt;
  const auto zone = scanner.whole();
  if (!zone || *zone > 2400) return std::nullopt;
  const auto zone_minutes = static_cast<int>((*zone / 100 * 60) + (*zone % 100));
  const auto [year, month, day, hour, minute] = fields;
  const auto utc = std::chrono::sys_days(std::chrono::year(year) / month / day) +
                   std::chrono::minutes((hour * 60) + minute + (west ? zone_minutes : -zone_minutes));
  return (static_cast<double>(utc.time_since_epoch().count()) * 60'000) + std::round(*seconds * 1000);
}

/// What one run of [...] says. Each is known by its form, since any of them may be missing.
struct Brackets {
  std::optional<double> uptime_ms;
  std::optional<double> wall_ms;
  std::optional<double> nanos_ms;
  bool nanos_are_uptime = false;
  bool has_level = false;
  bool has_gc_tags = false;

  void add(std::string_view text) {
    while (text.ends_with(' ')) text.remove_suffix(1);
    if (text.empty()) return;
    if (!is_digit(text.front())) {
      has_level = has_level || text == "info" || text == "debug" || text == "trace" || text == "warning";
      has_gc_tags = has_gc_tags || text == "gc" || text.starts_with("gc,") || text == "safepoint";
    } else if (text.ends_with('s')) {
      add_count(text);
    } else if (const auto ms = iso_time_ms(text)) {
      wall_ms = ms;
    }
  }

  void add_count(std::string_view text) {
    constexpr double thirty_years_ms = 1e12;
    Scanner scanner(text);
    const auto ms = scanner.time_ms();
    if (!ms || !scanner.rest().empty()) return;
    if (text.ends_with("ns")) {
      // Of two, uptimenanos is the second.
      nanos_are_uptime = nanos_ms || (uptime_ms && std::abs(*ms - *uptime_ms) < 2);
      nanos_ms = ms;
    } else {
      (*ms > thirty_years_ms ? wall_ms : uptime_ms) = ms;
    }
  }

  [[nodiscard]] Stamp stamp() const {
    if (nanos_ms && nanos_are_uptime) return {Clock::uptime, *nanos_ms, wall_ms};
    if (uptime_ms) return {Clock::uptime, *uptime_ms, wall_ms};
    if (nanos_ms) return {Clock::nanos, *nanos_ms, wall_ms};
    if (wall_ms) return {Clock::wall, *wall_ms, wall_ms};
    return {};
  }
};

/// Reads the run of [...] that `text` starts with, and removes it.
Brackets take_brackets(std::string_view& text) {
  Brackets brackets;
  while (text.starts_with('[')) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != ']' && text[end] != '[') ++end;
    if (end == text.size() || text[end] == '[') {
      text.remove_prefix(end);
      return {};
    }
    brackets.add(text.substr(1, end - 1));
    text.remove_prefix(end + 1);
  }
  return brackets;
}

}  // namespace

DecoratedLine split_decorators(std::string_view line) {
  // A byte-order mark, which may be on any line where files were joined.
  while (!line.empty() && static_cast<unsigned char>(line.front()) >= 0x80) line.remove_prefix(1);
  Scanner undecorated(line);
  undecorated.skip_blanks();
  DecoratedLine result{.stamp = {}, .message = undecorated.rest()};

  std::string_view rest = result.message;
  for (std::size_t at = rest.find('['); at != std::string_view::npos; at = rest.find('[')) {
    rest.remove_prefix(at);
    const bool leads = rest.data() == result.message.data();
    const Brackets brackets = take_brackets(rest);
    const Stamp stamp = brackets.stamp();
    const bool known = stamp.clock != Clock::none || brackets.has_level || brackets.has_gc_tags;
    Scanner message(rest);
    message.skip_blanks();
    if (message.rest().size() == rest.size() || !(known || leads)) continue;
    result = {stamp, brackets.has_level, message.rest()};
    // Otherwise these may be another program's, with HotSpot's still to come.
    if (brackets.has_gc_tags || result.message.starts_with("GC(")) break;
  }
  return result;
}

}  // namespace g1::logs
