#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace g1 {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

std::vector<std::string_view> split_at_spaces(std::string_view text);

/// The letters, digits and underscores with which `text` starts.
std::string_view leading_identifier(std::string_view text);

}  // namespace g1
