// The optional parts of a marker: a side table, the barrier's slow path, termination, and news of pauses.
//
// The built-in barrier logs an object again and again until it is marked. This one keeps a bit for each object that it
// has logged, and counts what that saves. The tracing itself is left to `prefetch`.
#include "concurrent/plugin.h"

namespace {

/// Idle workers never spin, which suits a machine whose CPUs the mutators need.
class Sleeping final : public g1::Termination {
 public:
  bool wait_for_work(const std::function<bool()>& work_is_visible) override {
    for (go_idle(); !over(); nap(std::chrono::microseconds{200})) {
      if (work_is_visible()) return resume();
    }
    return false;
  }
};

class LogOnce final : public g1::Marker, g1::BarrierSlowPath {
 public:
  explicit LogOnce(const g1::MarkerSetup& setup)
      : tracing_{g1::find_marker("prefetch").make(setup)},
        snapshot_{setup.snapshot},
        logged_{setup.memory.granules()} {}

  g1::StepResult step(const g1::MarkWorker& worker, std::size_t budget) override {
    return tracing_->step(worker, budget);
  }
  [[nodiscard]] bool has_stealable_work() const override { return tracing_->has_stealable_work(); }

  g1::BarrierSlowPath* barrier_slow_path() override { return this; }

  std::unique_ptr<g1::Termination> make_termination() override {
    ++phases_;
    return std::make_unique<Sleeping>();
  }

  void on_pause() override { ++pauses_; }

  [[nodiscard]] std::vector<g1::MarkerFigure> figures() const override {
    return {{"entries_saved", static_cast<double>(saved_.load())}, {"pauses_seen", pauses_}, {"phases_ended", phases_}};
  }

 private:
  // Whoever sets the bit logs the object before its next safepoint, so Remark finds it in that thread's log.
  void on_store(const g1::Store& store, g1::BarrierLog log) override {
    if (!snapshot_.covers(store.at_risk)) return;
    if (logged_.claim<g1::Sharing::shared>(raw(store.at_risk))) {
      log.add(store.at_risk);
    } else {
      saved_.fetch_add(1, std::memory_order_relaxed);
    }
  }

  std::unique_ptr<g1::Marker> tracing_;
  const g1::Snapshot& snapshot_;
  g1::Bitmap logged_;
  std::atomic<std::size_t> saved_{0};
  double pauses_ = 0;
  double phases_ = 0;
};

}  // namespace

G1LAB_PLUGIN {
  g1::add_marker({"log-once", "prefetch, with a barrier that logs each object once", g1::make_marker<LogOnce>,
                  g1::find_marker("prefetch").parameters});
}
