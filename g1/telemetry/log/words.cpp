#include "g1/telemetry/log/words.h"

#include <cctype>

#include "regions/errors.h"

namespace g1::logging {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (text[at] != separator || quoted) continue;
    pieces.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  if (quoted) throw BadInput("a closing quote is missing");
  pieces.push_back(text.substr(start));
  return pieces;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

}  // namespace g1::logging
