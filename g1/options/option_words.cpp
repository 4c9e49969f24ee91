#include "g1/options/option_words.h"

#include <algorithm>
#include <array>
#include <utility>

#include "g1/options/text.h"

namespace g1 {
namespace {

using namespace std::string_view_literals;

// Flags pasted from a web page are often parted by no-break spaces, and joined files have a byte-order mark each.
constexpr std::array blanks = {" "sv, "\t"sv, "\f"sv, "\xC2\xA0"sv, "\xEF\xBB\xBF"sv};
constexpr std::array line_comments = {"//"sv, "!"sv, "REM "sv, "rem "sv};
constexpr std::string_view list_punctuation = ",;()[]";

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

/// The length of the first of `prefixes` with which `text` starts, or 0.
template <std::size_t n>
std::size_t prefix_length(std::string_view text, const std::array<std::string_view, n>& prefixes) {
  const auto found = std::ranges::find_if(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
  return found == prefixes.end() ? 0 : found->size();
}

class Splitter {
 public:
  explicit Splitter(WordSyntax syntax) : syntax_{syntax} {}

  void add_line(std::string_view line, std::size_t number) {
    rest_ = line.substr(0, line.find_last_not_of(" \t") + 1);
    const bool continues = rest_.ends_with('\\');
    if (continues) rest_.remove_suffix(1);

    for (bool first = true; skip_separators(); first = false) {
      const bool comment =
          (rest_.front() == '#' && (first || open_quote_ == 0)) || (first && prefix_length(rest_, line_comments) != 0);
      if (comment) break;
      const bool option = rest_.front() == '-' || syntax_ == WordSyntax::all_flags;
      statement_.push_back({option ? take_option() : take_other_word(), number});
    }
    if (!continues) end_statement();
  }

  std::vector<Statement> finish() {
    end_statement();
    return std::move(statements_);
  }

 private:
  void end_statement() {
    if (!statement_.empty()) statements_.push_back(std::exchange(statement_, {}));
    open_quote_ = 0;
  }

  char take() {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  bool at_blank() const { return rest_.empty() || prefix_length(rest_, blanks) != 0; }
  bool at_punctuation() const { return contains(list_punctuation, rest_.substr(0, 1)); }

  /// Returns whether a word follows.
  bool skip_separators() {
    while (!rest_.empty()) {
      if (at_blank()) {
        rest_.remove_prefix(prefix_length(rest_, blanks));
      } else if (is_quote(rest_.front())) {
        const char quote = take();
        if (open_quote_ == 0 || open_quote_ == quote) open_quote_ = open_quote_ == 0 ? quote : '\0';
      } else if (at_punctuation()) {
        take();
      } else {
        return true;
      }
    }
    return false;
  }

  /// Appends a quoted part of an option, "so" or \"so\". Returns false at a quote that closes the text around it.
  bool take_quoted(std::string_view quote, std::string& word) {
    const std::size_t close = rest_.find(quote, quote.size());
    if (quote.front() == open_quote_ || close == std::string_view::npos) return false;
    word += rest_.substr(quote.size(), close - quote.size());
    rest_.remove_prefix(close + quote.size());
    return true;
  }

  std::string take_option() {
    std::string word(1, take());
    while (!at_blank()) {
      if (is_quote(rest_.front()) || rest_.starts_with("\\\"")) {
        if (!take_quoted(rest_.substr(0, rest_.front() == '\\' ? 2 : 1), word)) break;
        continue;
      }
      if (rest_.starts_with("\\:") || rest_.starts_with("\\=")) take();  // As properties files escape them.
      word += take();
    }
    word.erase(word.find_last_not_of(list_punctuation) + 1);
    return word;
  }

  std::string take_other_word() {
    std::string word;
    do {
      word += take();
    } while (!at_blank() && !is_quote(rest_.front()) && !at_punctuation() && !at_assigned_option(word));
    return word;
  }

  /// After `NAME=` or a version prefix. In `${NAME:-default}` and `XX:-Flag` the dash starts no option.
  bool at_assigned_option(std::string_view word) const {
    if (rest_.front() != '-') return false;
    if (word.ends_with(':')) return word.find_first_not_of("0123456789-") == word.size() - 1;
    return word.ends_with('=') && !contains(word, "${");
  }

  WordSyntax syntax_;
  std::string_view rest_;
  char open_quote_ = 0;
  Statement statement_;
  std::vector<Statement> statements_;
};

}  // namespace

std::vector<Statement> split_statements(std::string_view text, WordSyntax syntax) {
  Splitter splitter{syntax};
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    splitter.add_line(line, number);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return splitter.finish();
}

}  // namespace g1
