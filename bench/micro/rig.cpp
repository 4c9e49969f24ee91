#include "bench/micro/rig.h"

#include <algorithm>

#include "g1/collector.h"
#include "regions/random.h"

namespace g1::micro {

Rig::Rig(const std::string& flags)
    : heap_{settings_from("-Xms192m -Xmx192m -Xmn64m -XX:+AlwaysPreTouch -XX:+UseTransparentHugePages "
                          "-XX:ParallelGCThreads=1 -XX:ConcGCThreads=1 -XX:G1ConcRefinementThreads=0 "
                          "-XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=100 " +
                          flags),
            {&recorder_}} {}

const PauseEvent& Rig::young_pause() {
  m.collect(Collection::young);
  heap_.collector().reporter.drain();
  return recorder_.pauses().back();
}

double Rig::marking_ms() {
  m.collect(Collection::concurrent);
  m.blocking([&] { heap_.collector().marking_gang.wait(); });
  heap_.collector().reporter.drain();
  const auto& phases = recorder_.cycle_phases();
  const auto last =
      std::ranges::find(phases.rbegin(), phases.rend(), CyclePhase::mark_from_roots, &CyclePhaseEnded::phase);
  require(last != phases.rend(), "a cycle reports its marking");
  return last->length_ms;
}

void Rig::while_marking(const std::function<void()>& body) {
  Breakpoints& breakpoints = heap_.collector().cycle.breakpoints();
  breakpoints.run_to(Breakpoint::before_remark);
  m.collect(Collection::concurrent_start);
  m.blocking([&] { breakpoints.wait_until_held(); });
  body();
  breakpoints.run_to(std::nullopt);
}

Ref<Object> trees(Mutator& m) {
  const Root<RefArray<Tree>> forest{m, m.make_array<Field<Tree>>(tree_count)};
  for (std::size_t i = 0; i < tree_count; ++i) m.store(forest, i, yardstick::grow(m, tree_depth, 0));
  return forest;
}

// The left references form one cycle in random order, which keeps every vertex reachable. The right ones go anywhere.
Ref<Object> graph(Mutator& m) {
  const Root<RefArray<Tree>> vertices{m, m.make_array<Field<Tree>>(shape_objects)};
  for (std::size_t i = 0; i < shape_objects; ++i) {
    const Ref<Tree> vertex = m.make<Tree>();
    m.store(vertices, i, vertex);
    const Ref<Tree> before = m.load(vertices, i == 0 ? 0 : mix(i) % i);
    m.store(vertex, &Tree::left, i == 0 ? vertex : m.load(before, &Tree::left));
    m.store(before, &Tree::left, vertex);
  }
  for (std::size_t i = 0; i < shape_objects; ++i) {
    m.store(m.load(vertices, i), &Tree::right, m.load(vertices, mix(~i) % shape_objects));
  }
  return m.load(vertices, 0);
}

}  // namespace g1::micro
