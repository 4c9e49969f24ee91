#pragma once

#include <string>

namespace g1 {

/// Adds what a plug-in offers to the catalogs. It stays loaded, and loading it again changes nothing. Throws BadInput.
void load_plugin(const std::string& path);

/// Whether the process has loaded this file, as a plug-in or otherwise.
bool is_loaded_library(const std::string& path);

}  // namespace g1
