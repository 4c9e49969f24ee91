#include "bench/logs/line_reader.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>

#include "regions/errors.h"

namespace g1::logs {
namespace {

[[noreturn]] void throw_system_refusal(const std::string& name) {
  throw BadInput(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

/// Undoes in place what saving and pasting do to a log, and returns its new length.
std::size_t tidy(std::span<char> bytes) {
  const auto holds = [bytes](char c) { return std::memchr(bytes.data(), c, bytes.size()) != nullptr; };
  if (!holds('\0') && !holds('\r') && !holds('\xA0')) return bytes.size();
  std::size_t length = 0;
  char previous = 0;
  for (const char c : bytes) {
    // logrotate's copytruncate leaves a run of zero bytes. Without them, what PowerShell saves as UTF-16 is ASCII too.
    if (c == '\0') continue;
    if (previous == '\r' && c != '\n') bytes[length - 1] = '\n';
    if (previous == '\xC2' && c == '\xA0') {  // a web page's no-break space
      bytes[length - 1] = ' ';
    } else {
      bytes[length++] = c;
    }
    previous = c;
  }
  return length;
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? gzdopen(::dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose),
      unread_(buffer_.data(), buffer_.data()) {
  if (!file_) throw_system_refusal(name_);
  gzbuffer(file_.get(), 64U << 10U);
}

std::optional<std::string_view> LineReader::next() {
  std::size_t length = unread_.find('\n');
  while (length == std::string_view::npos && refill()) length = unread_.find('\n');
  if (unread_.empty()) return std::nullopt;
  std::string_view line = unread_.substr(0, length);
  unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
  while (!line.empty() && static_cast<unsigned char>(line.back()) <= ' ') line.remove_suffix(1);
  return line;
}

bool LineReader::refill() {
  std::memmove(buffer_.data(), unread_.data(), unread_.size());
  char* const fresh = buffer_.data() + unread_.size();
  const int count = gzread(file_.get(), fresh, static_cast<unsigned>(buffer_.size() - unread_.size()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw_system_refusal(name_);
  if (status == Z_BUF_ERROR) cut_off_ = true;
  if (count < 0) throw BadInput(name_ + " is corrupt: its gzip data is damaged");
  unread_ = {buffer_.data(), tidy({buffer_.data(), fresh + count})};
  return count > 0;
}

}  // namespace g1::logs
