#include "bench/check/reachable.h"

#include <fmt/core.h>

#include <algorithm>

namespace g1 {

Reachable::Reachable(const HeapMemory& memory, const ReferenceBuffer& roots)
    : geometry_{memory.geometry}, seen_{memory.granules()} {
  const auto reach = [&](Reference object, Edge edge) {
    if (object == Reference::null || !seen_.claim<Sharing::alone>(raw(object))) return;
    objects_.push_back(object);
    reached_by_.push_back(edge);
  };
  for (std::uint32_t root = 0; root < roots.size(); ++root) reach(roots[root], {from_root, root});
  for (std::uint32_t holder = 0; holder < objects_.size(); ++holder) {
    const Slots slots = memory.objects.shape_of(geometry_.decode(objects_[holder])).slots;
    for (std::uint32_t slot = 0; slot < slots.size(); ++slot) reach(slots[slot].load(), {holder, slot});
  }
}

std::string Reachable::path_to(Reference object) const {
  constexpr std::size_t shown_at_each_end = 4;
  std::vector<Edge> edges{reached_by_.at(std::ranges::find(objects_, object) - objects_.begin())};
  while (edges.back().holder != from_root) edges.push_back(reached_by_[edges.back().holder]);
  std::ranges::reverse(edges);

  std::string text = fmt::format("root {} -> ", edges.front().slot);
  for (std::size_t hop = 1; hop < edges.size(); ++hop) {
    if (hop == shown_at_each_end && edges.size() > (2 * shown_at_each_end) + 1) {
      text += fmt::format("({} more) -> ", edges.size() - (2 * shown_at_each_end));
      hop = edges.size() - shown_at_each_end;
    }
    text += fmt::format("{}[{}] -> ", offset_text(geometry_, objects_[edges[hop].holder]), edges[hop].slot);
  }
  return text + offset_text(geometry_, object);
}

std::string offset_text(const Geometry& geometry, Reference object) {
  return fmt::format("{:#x}", raw(object) * geometry.alignment());
}

}  // namespace g1
