#include "g1/options/argument.h"

#include "regions/errors.h"

namespace g1 {

std::string Argument::message(std::string_view remark) const {
  constexpr std::size_t longest_quote = 200;
  const std::string quote = text.size() > longest_quote ? text.substr(0, longest_quote) + "..." : text;
  return (from_file() ? where + ": " : "") + quote + ": " + std::string{remark};
}

void Argument::refuse(std::string_view problem) const { throw BadInput{message(problem)}; }

bool has_template(std::string_view text) {
  return text.find_first_of("${`<@") != std::string_view::npos || text.find('%') != text.rfind('%');
}

}  // namespace g1
