#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "regions/units.h"

namespace g1::logs {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads a line from the left. After a read that fails, the position is of no use.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Takes `word` if it comes next. Otherwise it stays where it is.
  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool skip_past(std::string_view word) {
    const std::size_t at = rest_.find(word);
    if (at == std::string_view::npos) return false;
    rest_.remove_prefix(at + word.size());
    return true;
  }

  void skip_blanks() {
    while (!rest_.empty() && (rest_.front() == ' ' || rest_.front() == '\t')) rest_.remove_prefix(1);
  }

  std::optional<std::uint64_t> whole() {
    constexpr std::size_t max_digits = 18;
    std::uint64_t value = 0;
    std::size_t digits = 0;
    for (; digits < rest_.size() && is_digit(rest_[digits]); ++digits) value = (value * 10) + (rest_[digits] - '0');
    if (digits == 0 || digits > max_digits) return std::nullopt;
    rest_.remove_prefix(digits);
    return value;
  }

  /// With a point or a comma, since HotSpot follows the locale. It never groups digits.
  std::optional<double> decimal() {
    const auto units = whole();
    if (!units) return std::nullopt;
    auto value = static_cast<double>(*units);
    if (rest_.size() < 2 || (rest_[0] != '.' && rest_[0] != ',') || !is_digit(rest_[1])) return value;
    double scale = 1;
    for (rest_.remove_prefix(1); !rest_.empty() && is_digit(rest_.front()); rest_.remove_prefix(1)) {
      if (scale > 1e15) continue;
      value = (value * 10) + (rest_.front() - '0');
      scale *= 10;
    }
    return value / scale;
  }

  /// Such as 1.5ms, 0,02s or 300 ns.
  std::optional<double> time_ms() {
    skip_blanks();
    const auto value = decimal();
    if (!value) return std::nullopt;
    skip_blanks();
    if (take("ms")) return value;
    if (take("ns")) return *value / 1e6;
    if (take("s")) return *value * 1e3;
    return std::nullopt;
  }

  /// Such as 512K or 128 MB.
  std::optional<std::size_t> bytes() {
    skip_blanks();
    const auto count = whole();
    skip_blanks();
    const std::size_t unit = take_unit();
    if (!count || unit == 0 || *count > SIZE_MAX / unit) return std::nullopt;
    return *count * unit;
  }

 private:
  std::size_t take_unit() {
    if (take("M")) return mb;
    if (take("K")) return kb;
    if (take("G")) return gb;
    return take("B") ? 1 : 0;
  }

  std::string_view rest_;
};

}  // namespace g1::logs
