#include "g1/options/flag_value.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdint>

namespace g1 {
namespace {

constexpr std::string_view unit_letters = "kmgtKMGT";
constexpr std::size_t unit_count = 4;

template <typename Number, typename Format>
std::optional<double> parse_whole(std::string_view text, Format format) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, format);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return static_cast<double>(number);
}

std::optional<double> parse_integer(std::string_view text) {
  double scale = 1;
  if (text.starts_with('-')) {
    scale = -1;
    text.remove_prefix(1);
  }
  if (const auto unit = text.empty() ? std::string_view::npos : unit_letters.find(text.back());
      unit != std::string_view::npos) {
    scale = std::ldexp(scale, 10 * static_cast<int>(unit % unit_count + 1));
    text.remove_suffix(1);
  }
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const auto number = parse_whole<std::uint64_t>(text.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10);
  return number ? std::optional{*number * scale} : std::nullopt;
}

}  // namespace

std::optional<double> parse_number(const OptionSpec& spec, std::string_view text) {
  if (!std::holds_alternative<double FlagValues::*>(spec.member)) return parse_integer(text);
  const auto number = parse_whole<double>(text, std::chars_format::general);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

FlagValue typed_value(const OptionSpec& spec, double number) {
  return std::visit([&]<typename T>(T FlagValues::*) { return FlagValue{static_cast<T>(number)}; }, spec.member);
}

std::string format_bytes(std::size_t bytes) {
  std::size_t units = 0;
  for (; bytes != 0 && bytes % kb == 0 && units < unit_count; ++units) bytes /= kb;
  return fmt::format("{}{}", bytes, units == 0 ? "" : unit_letters.substr(units - 1, 1));
}

std::string format_value(const OptionSpec& spec, const FlagValue& value) {
  if (spec.domain.in_bytes) return format_bytes(std::get<std::size_t>(value));
  return std::visit([](auto plain) { return fmt::format("{}", plain); }, value);
}

std::string format_domain(const OptionSpec& spec) {
  const std::string min = format_value(spec, typed_value(spec, spec.domain.min));
  const std::string max = format_value(spec, typed_value(spec, spec.domain.max));
  if (min == max) return min + " only";
  return fmt::format("{} {} {}", min, spec.is_switch() ? "or" : "to", max);
}

}  // namespace g1
