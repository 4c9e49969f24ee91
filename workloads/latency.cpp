#include "workloads/latency.h"

#include <algorithm>
#include <boost/histogram/axis/regular.hpp>

#include "regions/units.h"

namespace g1 {
namespace {

// From 10 ns to a day.
constexpr int latency_bins = 3000;
constexpr double shortest_latency_ms = 1e-5;

const auto& latency_axis() {
  namespace axis = boost::histogram::axis;
  static const axis::regular<double, axis::transform::log> bins{latency_bins, shortest_latency_ms, 8.64e7};
  return bins;
}

}  // namespace

void LatencyHistogram::add(double ms) {
  bins_.resize(latency_bins + 1);  // the last is for longer ones
  ++bins_[std::max(0, latency_axis().index(std::max(ms, shortest_latency_ms)))];
  ++count_;
  total_ms_ += ms;
  max_ms_ = std::max(max_ms_, ms);
}

void LatencyHistogram::operator+=(const LatencyHistogram& other) {
  bins_.resize(std::max(bins_.size(), other.bins_.size()));
  for (std::size_t bin = 0; bin < other.bins_.size(); ++bin) bins_[bin] += other.bins_[bin];
  count_ += other.count_;
  total_ms_ += other.total_ms_;
  max_ms_ = std::max(max_ms_, other.max_ms_);
}

double LatencyHistogram::at_rank(std::uint64_t per_mille) const {
  const auto rank = ceil_div<std::uint64_t>(per_mille * count_, 1000);
  int bin = 0;
  for (std::uint64_t seen = 0; seen < rank;) seen += bins_[bin++];
  return std::min(latency_axis().value(bin), max_ms_);
}

PauseStatistics LatencyHistogram::statistics() const {
  return {count_, total_ms_, at_rank(500), at_rank(900), at_rank(990), at_rank(999), max_ms_};
}

}  // namespace g1
