#include "g1/options/option_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "g1/options/file_arguments.h"
#include "g1/options/launcher_options.h"

namespace g1 {
namespace {

constexpr std::string_view flags_option = "-XX:Flags=";
constexpr std::string_view vm_options_option = "-XX:VMOptionsFile=";

/// Reads no more than the limit, so that a pipe or a device is safe too.
std::string read_text(const std::string& path, const Argument& naming) {
  std::ifstream file{path, std::ios::binary};
  std::string text(option_file_limit + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file && !file.eof()) naming.refuse("cannot read the file: " + std::generic_category().message(errno));

  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() > option_file_limit) {
    naming.refuse(fmt::format("larger than {} MB, the limit for an option file", option_file_limit / mb));
  }
  if (text.find('\0') != std::string_view::npos)
    naming.refuse("not UTF-8 text; the file is binary, or was saved as UTF-16");
  return text;
}

class Expansion {
 public:
  void add(Argument argument) {
    const std::string_view text = argument.text;
    if (!argument.skip_reason.empty()) {  // NOLINT(bugprone-branch-clone): what is skipped names no file to read
      arguments_.push_back(std::move(argument));
    } else if (text.starts_with('@') && !argument.from_file()) {
      add_file(std::string{text.substr(1)}, argument);
    } else if (text.starts_with(vm_options_option)) {
      if (std::exchange(has_vm_options_file_, true)) argument.refuse("only one -XX:VMOptionsFile is allowed");
      add_file(std::string{text.substr(vm_options_option.size())}, argument);
    } else if (text.starts_with(flags_option)) {
      if (std::exchange(has_flags_file_, true)) argument.refuse("only one -XX:Flags is allowed");
      const std::string path{text.substr(flags_option.size())};
      const std::vector<Argument> flags = flags_in(read_text(path, argument), path);
      arguments_.insert(arguments_.begin(), flags.begin(), flags.end());
    } else {
      arguments_.push_back(std::move(argument));
    }
  }

  std::vector<Argument> finish() { return std::move(arguments_); }

 private:
  void add_file(const std::string& path, const Argument& naming) {
    std::vector<Argument> arguments = arguments_in(read_text(path, naming), path);
    if (arguments.empty()) arguments_.push_back({naming.text, naming.where, "the file holds no option", true});
    for (Argument& argument : arguments) add(std::move(argument));
  }

  std::vector<Argument> arguments_;
  bool has_vm_options_file_ = false;
  bool has_flags_file_ = false;
};

}  // namespace

std::vector<Argument> expand_option_files(std::span<const std::string> args) {
  Expansion expansion;
  for (std::size_t i = 0; i < args.size(); ++i) {
    Argument argument{args[i], std::string{command_line_place}};
    if (takes_next_word(args[i]) && i + 1 < args.size()) argument.text += " " + args[++i];
    expansion.add(std::move(argument));
  }
  return expansion.finish();
}

}  // namespace g1
