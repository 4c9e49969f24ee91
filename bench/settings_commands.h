// `g1lab flags` and `g1lab topology`: what a heap would be like, without making one. They throw BadInput.
#pragma once

#include <optional>
#include <string>

#include "bench/heap_request.h"

namespace g1 {

struct SettingsRequest {
  HeapRequest heap;
  std::optional<std::string> json;
};

void show_flags(const SettingsRequest& request);
void show_flag_reference(const SettingsRequest& request);
void show_topology(const SettingsRequest& request);

}  // namespace g1
