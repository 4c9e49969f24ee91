#include "bench/hprof/dump_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "regions/errors.h"

namespace g1::hprof {
namespace {

[[noreturn]] void throw_unreadable() { throw BadInput{"cannot read it: " + std::generic_category().message(errno)}; }

void check_gzip_status(gzFile file) {
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) throw_unreadable();
  if (status == Z_BUF_ERROR) throw BadInput{"cut off: its gzip data ends early"};
  if (status != Z_OK) throw BadInput{"corrupt: its gzip data is damaged"};
}

}  // namespace

DumpStream::DumpStream(const std::filesystem::path& path) : file_{gzopen(path.c_str(), "rbe"), gzclose} {
  if (!file_) throw_unreadable();
  gzbuffer(file_.get(), 64U << 10U);
}

std::string_view DumpStream::peek(std::size_t bytes) {
  if (end_ - next_ < bytes) {
    std::memmove(buffer_.get(), buffer_.get() + next_, end_ - next_);
    buffer_position_ += next_;
    end_ -= next_;
    next_ = 0;
    const int count = gzread(file_.get(), buffer_.get() + end_, static_cast<unsigned>(max_take - end_));
    check_gzip_status(file_.get());
    end_ += static_cast<std::size_t>(count);
  }
  return {buffer_.get() + next_, std::min(bytes, end_ - next_)};
}

void DumpStream::demand(std::size_t bytes) {
  if (peek(bytes).size() == bytes) return;
  throw BadInput{fmt::format("cut off: it ends inside a record, after {} bytes", buffer_position_ + end_)};
}

bool DumpStream::rewind() {
  buffer_position_ = next_ = end_ = 0;
  return gzrewind(file_.get()) == 0;
}

}  // namespace g1::hprof
