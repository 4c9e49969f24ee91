#include <benchmark/benchmark.h>

int main(int argc, char** argv) {
  // That one touches 8 GB of memory, so it runs only if a --benchmark_filter selects it.
  benchmark::SetBenchmarkFilter("-16GB");
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const bool matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return matched ? 0 : 2;
}
