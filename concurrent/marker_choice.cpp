#include "concurrent/marker_choice.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>

#include "regions/catalog.h"

namespace g1 {
namespace {

std::string_view assigned_name(std::string_view assignment) { return assignment.substr(0, assignment.find('=')); }

std::size_t assigned_value(const MarkerParameter& parameter, std::string_view text) {
  std::size_t value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || rest != text.end() || value < parameter.least || value > parameter.most ||
      (parameter.power_of_two && !std::has_single_bit(value))) {
    throw BadInput{fmt::format("the marker option {} needs a {} from {} to {}, not '{}'", parameter.name,
                               parameter.power_of_two ? "power of two" : "whole number", parameter.least,
                               parameter.most, text)};
  }
  return value;
}

}  // namespace

bool applies_to(const MarkerEntry& marker, std::string_view assignment) {
  return std::ranges::count(marker.parameters, assigned_name(assignment), &MarkerParameter::name) > 0;
}

MarkerChoice choose_marker(const MarkerEntry& marker, std::span<const std::string> assignments,
                           std::string_view termination) {
  MarkerChoice choice{marker, {}, find_named(termination_catalog(), termination, "termination")};
  for (const MarkerParameter& parameter : marker.parameters)
    choice.options.emplace(parameter.name, parameter.default_value);
  for (const std::string_view assignment : assignments) {
    const std::string_view name = assigned_name(assignment);
    if (name == assignment) throw BadInput{fmt::format("a marker option is NAME=VALUE, not '{}'", assignment)};
    if (marker.parameters.empty()) {
      throw BadInput{fmt::format("the marker {} has no options, but was given '{}'", marker.name, assignment)};
    }
    const MarkerParameter& parameter = find_named(marker.parameters, name, fmt::format("{} option", marker.name));
    choice.options[std::string{name}] = assigned_value(parameter, assignment.substr(name.size() + 1));
  }
  return choice;
}

}  // namespace g1
