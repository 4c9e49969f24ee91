#pragma once

#include <filesystem>
#include <memory>

#include "g1/options/settings.h"
#include "g1/telemetry/sink.h"

namespace g1 {

/// The sink that writes HotSpot's unified log as `settings.logs` asks, or null if they ask for none.
/// Throws BadInput for bad syntax or a file that cannot be written, before any file has changed.
std::unique_ptr<Sink> make_log_sink(const Settings& settings);

/// A sink that writes what `-Xlog:gc*,safepoint` selects to exactly this file, whatever `settings.logs` asks for.
std::unique_ptr<Sink> make_standard_log_sink(const Settings& settings, const std::filesystem::path& file);

}  // namespace g1
