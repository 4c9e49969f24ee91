// A marker's optional parts, in a live cycle.
#include <gmock/gmock.h>

#include "regions/errors.h"
#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

struct HookCalls {
  struct SeenStore {
    const Slot* slot;
    Reference overwritten;
    Reference stored;
    Reference at_risk;

    bool operator==(const SeenStore&) const = default;
  };

  std::vector<SeenStore> stores;
  int pauses = 0;
  int markers_alive = 0;
  bool logs = true;
};

HookCalls hook_calls;  // NOLINT(*-avoid-non-const-global-variables): the catalog's factory takes no state

class Listening final : public Marker, BarrierSlowPath {
 public:
  explicit Listening(const MarkerSetup& setup) : tracing_{find_marker("finger").make(setup)} {
    ++hook_calls.markers_alive;
  }
  ~Listening() override { --hook_calls.markers_alive; }
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;

  StepResult step(const MarkWorker& worker, std::size_t budget) override { return tracing_->step(worker, budget); }
  [[nodiscard]] bool has_stealable_work() const override { return tracing_->has_stealable_work(); }
  BarrierSlowPath* barrier_slow_path() override { return this; }
  void on_pause() override { ++hook_calls.pauses; }
  [[nodiscard]] std::vector<MarkerFigure> figures() const override { return {{"pauses", 1.0 * hook_calls.pauses}}; }

 private:
  void on_store(const Store& store, BarrierLog log) override {
    hook_calls.stores.push_back({&store.slot, store.overwritten, store.stored, store.at_risk});
    if (hook_calls.logs) log.add(store.at_risk);
  }

  std::unique_ptr<Marker> tracing_;
};

Settings listening_with(const std::string& barrier) {
  if (std::ranges::count(marker_catalog(), "listening", &MarkerEntry::name) == 0) {
    add_marker({"listening", "finger, with a record of its hooks' calls", make_marker<Listening>});
  }
  hook_calls = {};
  Settings settings = TestHeap::settings();
  settings.marker = "listening";
  settings.barrier = barrier;
  return settings;
}

class MarkerHooks : public testing::TestWithParam<const char*> {
 protected:
  [[nodiscard]] Reference reference_to(Ref<Node> node) const { return t.gc.memory.geometry.encode(node.get()); }
  [[nodiscard]] static bool is_satb() { return GetParam() == std::string_view{"satb"}; }

  TestHeap t{listening_with(GetParam())};
  Root<RefArray<Node>> array{t.m, t.m.make_array<Field<Node>>(2, Generation::old)};
};

TEST_P(MarkerHooks, TheSlowPathSeesEveryKindOfStoreFromConcurrentStartToRemark) {
  const Root<Node> first{t.m, t.node(1, Generation::old)};
  const Root<Node> second{t.m, t.node(2, Generation::old)};
  t.m.store(array, 0, first);
  t.start_cycle(Breakpoint::before_root_regions);
  t.m.store(array, 0, second);
  t.m.exchange(array, 0, first);
  t.run_to(Breakpoint::before_remark);
  t.m.compare_exchange(array, 0, second, first);  // which fails
  t.m.compare_exchange(array, 0, first, second);
  t.m.copy(array, 0, array, 1, 1);
  t.m.store(array, 1, nullptr);
  t.run_to(Breakpoint::before_rebuild);
  t.m.store(array, 0, first);

  const Slots slots = t.gc.memory.objects.shape_of(reinterpret_cast<Address>(array.get())).slots;
  const auto seen = [&](std::size_t index, Ref<Node> from, Ref<Node> to) {
    return HookCalls::SeenStore{&slots[index], reference_to(from), reference_to(to),
                                reference_to(is_satb() ? from : to)};
  };
  EXPECT_THAT(hook_calls.stores,
              testing::ElementsAre(seen(0, first, second), seen(0, second, first), seen(0, first, second),
                                   seen(1, nullptr, second), seen(1, second, nullptr)));
  EXPECT_EQ(hook_calls.markers_alive, 0);
}

TEST_P(MarkerHooks, TheSlowPathTakesThePlaceOfTheBuiltInLogging) {
  for (const bool logs : {true, false}) {
    hook_calls.logs = logs;
    t.m.store(array, 0, t.node(1, Generation::old));
    t.start_cycle(Breakpoint::before_marking);
    const Ref<Node> node = t.m.exchange(array, 0, nullptr);
    while (t.gc.cycle.marking().step(0, 100, Sharing::alone, false)) {
    }
    t.m.store(array, 1, node);
    if (logs) {
      EXPECT_NO_THROW(t.finish_cycle());
    } else {
      EXPECT_THROW(t.finish_cycle(), VerifyFailed);
    }
  }
  // The cycle was cancelled without a pause that would have taken the slow path from the barriers.
  t.gc.marking_gang.wait();
  EXPECT_EQ(hook_calls.markers_alive, 1);
}

TEST_P(MarkerHooks, AFullGcEndsTheCalls) {
  t.start_cycle(Breakpoint::before_root_regions);
  t.m.collect(Collection::full);
  t.m.store(array, 0, nullptr);
  t.m.collect(Collection::young);
  t.finish_cycle();
  EXPECT_TRUE(hook_calls.stores.empty());
  EXPECT_EQ(hook_calls.pauses, 0);
  EXPECT_EQ(hook_calls.markers_alive, 0);
  EXPECT_TRUE(t.events<MarkingEnded>().empty());
}

TEST_P(MarkerHooks, AMarkerHearsOfEachYoungPauseInItsMarkingAndItsFiguresAreReported) {
  t.start_cycle(Breakpoint::before_root_regions);
  for (const Breakpoint next : {Breakpoint::before_remark, Breakpoint::before_rebuild, Breakpoint::before_cleanup}) {
    t.m.collect(Collection::young);
    t.run_to(next);
  }
  t.finish_cycle();
  EXPECT_EQ(hook_calls.pauses, 2);
  const MarkerFigure figure = t.events<MarkingEnded>().at(0).figures.at(0);
  EXPECT_EQ(figure.name, "pauses");
  EXPECT_EQ(figure.value, 2);
}

INSTANTIATE_TEST_SUITE_P(EachBarrier, MarkerHooks, testing::Values("satb", "incremental"));

}  // namespace
}  // namespace g1
