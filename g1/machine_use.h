// What a heap's settings make of a machine: where its threads run, and where its memory lies.
#pragma once

#include "concurrent/gang.h"
#include "concurrent/topology.h"
#include "g1/options/settings.h"
#include "regions/region_table.h"

namespace g1 {

ThreadCounts thread_counts(const Settings& settings);

Placement placement_for(const Topology& topology, const Settings& settings);

/// Under UseNUMA, the regions are dealt to the topology's nodes.
HeapLayout layout_for(const Topology& topology, const Settings& settings);

/// Binds or interleaves the heap's memory as the settings ask, and commits its initial size. Throws BadInput if the
/// system refuses the placement.
void commit_initial_heap(const Topology& topology, const Settings& settings, RegionTable& regions, Gang& gang);

}  // namespace g1
