#include "g1/telemetry/log/rotating_file.h"

#include <fmt/core.h>

#include <string>
#include <system_error>
#include <utility>

namespace g1::logging {
namespace {

namespace fs = std::filesystem;

constexpr Rotation no_rotation{.file_count = 0, .file_bytes = 0};

bool can_rotate(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  return !exists(status) || is_regular_file(status);
}

}  // namespace

RotatingFile::RotatingFile(fs::path path, Rotation rotation)
    : path_(std::move(path)),
      rotation_(rotation.file_count > 0 && can_rotate(path_) ? rotation : no_rotation),
      next_archive_(unused_or_oldest_archive()),
      file_(start_file()) {}

RotatingFile::RotatingFile(OutputFile stream) : rotation_(no_rotation), file_(std::move(stream)) {}

void RotatingFile::write(std::string_view line) {
  file_.write(line);
  written_bytes_ += line.size();
  if (rotation_.file_bytes == 0 || written_bytes_ < rotation_.file_bytes) return;
  file_.close();
  file_ = start_file();
}

fs::path RotatingFile::archive_path(std::size_t index) const {
  const std::size_t digits = std::to_string(rotation_.file_count - 1).size();
  return fmt::format("{}.{:0{}}", path_.string(), index, digits);
}

std::size_t RotatingFile::unused_or_oldest_archive() const {
  std::size_t oldest = 0;
  auto oldest_time = fs::file_time_type::max();
  for (std::size_t index = 0; index < rotation_.file_count; ++index) {
    std::error_code missing;
    const auto time = fs::last_write_time(archive_path(index), missing);
    if (missing) return index;
    if (time < oldest_time) {
      oldest = index;
      oldest_time = time;
    }
  }
  return oldest;
}

OutputFile RotatingFile::start_file() {
  if (rotation_.file_count > 0 && exists(path_)) {
    move_file(path_, archive_path(next_archive_));
    next_archive_ = (next_archive_ + 1) % rotation_.file_count;
  }
  written_bytes_ = 0;
  return {path_, path_.string()};
}

}  // namespace g1::logging
