#pragma once

#include <endian.h>
#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string_view>

namespace g1::hprof {

template <class Number>
Number big_endian(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(Number));
  return static_cast<Number>(be64toh(word) >> (64 - 8 * sizeof(Number)));
}

/// The bytes of a plain or gzip file, through a buffer of fixed size. Reading past the end throws BadInput.
class DumpStream {
 public:
  static constexpr std::size_t max_take = std::size_t{1} << 20U;

  explicit DumpStream(const std::filesystem::path& path);

  /// The next bytes, at most `max_take`. They last until the next call.
  const char* take(std::size_t bytes) {
    if (end_ - next_ < bytes) [[unlikely]]
      demand(bytes);
    const char* const taken = buffer_.get() + next_;
    next_ += bytes;
    return taken;
  }

  template <class Number>
  Number read() {
    return big_endian<Number>(take(sizeof(Number)));
  }

  void skip(std::uint64_t bytes) {
    for (; bytes > max_take; bytes -= max_take) take(max_take);
    take(bytes);
  }

  /// The next bytes, or fewer at the end of the file, without consuming them.
  std::string_view peek(std::size_t bytes);

  /// Returns to the first byte, which a pipe cannot.
  [[nodiscard]] bool rewind();

  [[nodiscard]] std::uint64_t position() const { return buffer_position_ + next_; }

 private:
  void demand(std::size_t bytes);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(max_take);
  std::uint64_t buffer_position_ = 0;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace g1::hprof
