#pragma once

#include <cstdint>

namespace g1 {

/// Whether other workers may write the same word. A worker that runs alone needs no read-modify-write instruction.
enum class Sharing : std::uint8_t { alone, shared };

}  // namespace g1
