cmake_minimum_required(VERSION 3.22)
project(g1lab VERSION 0.1.0 DESCRIPTION "A research testbed for the G1 garbage collector" LANGUAGES CXX)

option(G1LAB_TESTS "Build the tests" OFF)
option(G1LAB_MICRO "Build g1lab_micro, the microbenchmarks; it needs Google Benchmark" OFF)
option(G1LAB_CHECKED "Check invariants, and catch references held across a safepoint" OFF)
option(G1LAB_WERROR "Treat warnings as errors" OFF)
set(G1LAB_SANITIZE "" CACHE STRING "Sanitizers to build with: thread, or address,undefined")
set(G1LAB_PYTHON /usr/bin/python3 CACHE STRING "The interpreter that `g1lab sweep` and `g1lab report` start")

include(cmake/Compile.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Plugins.cmake)
include(cmake/Commit.cmake)

# Each folder uses only those before it.
g1lab_library(regions PUBLIC Threads::Threads PRIVATE fmt::fmt)
g1lab_library(concurrent PUBLIC g1lab::regions Boost::headers PRIVATE TBB::tbb PkgConfig::hwloc fmt::fmt)
g1lab_library(g1 PUBLIC g1lab::concurrent nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
g1lab_library(workloads PUBLIC g1lab::g1 PRIVATE fmt::fmt)
g1lab_library(bench PUBLIC g1lab::workloads CLI11::CLI11 fmt::fmt PRIVATE g1lab::plugin ZLIB::ZLIB ${CMAKE_DL_LIBS})
set_source_files_properties(
  bench/python.cpp PROPERTIES COMPILE_DEFINITIONS
                              "G1LAB_PYTHON=\"${G1LAB_PYTHON}\";G1LAB_PYTHON_PATH=\"${PROJECT_SOURCE_DIR}/scripts\"")

add_executable(g1lab bench/main.cpp)
target_link_libraries(g1lab PRIVATE g1lab::bench)
# Plug-ins call into the program.
set_target_properties(g1lab PROPERTIES ENABLE_EXPORTS ON)

if(G1LAB_MICRO)
  add_subdirectory(bench/micro)
endif()

if(G1LAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
