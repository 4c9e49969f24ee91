#include "g1/options/text.h"

#include <algorithm>
#include <locale>

namespace g1 {

std::string lower_case(std::string_view text) {
  std::string lowered{text};
  for (char& letter : lowered) letter = std::tolower(letter, std::locale::classic());
  return lowered;
}

std::vector<std::string_view> split_at_spaces(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(spaces); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(spaces, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(spaces, end);
  }
  return words;
}

std::string_view leading_identifier(std::string_view text) {
  const auto belongs = [](char letter) { return letter == '_' || std::isalnum(letter, std::locale::classic()); };
  return {text.begin(), std::ranges::find_if_not(text, belongs)};
}

}  // namespace g1
