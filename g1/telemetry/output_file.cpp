#include "g1/telemetry/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "regions/errors.h"

namespace g1 {
namespace {

[[noreturn]] void cannot_write(std::string_view name) {
  const int error = errno;
  throw BadInput(fmt::format("cannot write {}: {}", name, std::generic_category().message(error)));
}

int close_file(std::FILE* file) { return std::fclose(file); }
int leave_open(std::FILE* file) { return std::fflush(file); }

}  // namespace

OutputFile::OutputFile(Handle file, std::string name) : name_(std::move(name)), file_(std::move(file)) {}

OutputFile::OutputFile(const std::filesystem::path& path, std::string name)
    : name_(std::move(name)), file_(std::fopen(path.c_str(), "we"), close_file) {
  if (!file_) cannot_write(name_);
}

OutputFile OutputFile::standard_output() { return {Handle(stdout, leave_open), "standard output"}; }
OutputFile OutputFile::standard_error() { return {Handle(stderr, leave_open), "standard error"}; }

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) cannot_write(name_);
}

void OutputFile::flush() {
  if (std::fflush(file_.get()) != 0) cannot_write(name_);
}

void OutputFile::close() {
  if (file_.get_deleter()(file_.release()) != 0) cannot_write(name_);
}

void require_writable(const std::filesystem::path& path, std::string_view name) {
  std::error_code unreadable;  // open() names the cause
  const auto status = std::filesystem::status(path, unreadable);
  if (is_other(status)) {  // opening and closing a pipe would end its reader
    if (::access(path.c_str(), W_OK) != 0) cannot_write(name);
    return;
  }
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) cannot_write(name);
  ::close(file);
  if (!exists(status)) std::filesystem::remove(std::filesystem::canonical(path));
}

void move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) cannot_write(to.string());
}

}  // namespace g1
