#pragma once

#include <stdexcept>

namespace g1 {

/// An option, a file or an argument is wrong. The message names the cause.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The heap cannot hold the object, even after a Full GC. It stays usable.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The verifier found a broken invariant. The heap must not be used again.
struct VerifyFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace g1
