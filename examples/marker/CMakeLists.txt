cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(node_fifo LANGUAGES CXX)

if(NOT TARGET g1lab::plugin)
  find_package(g1lab REQUIRED)
endif()
add_library(node_fifo MODULE node_fifo.cpp)
target_link_libraries(node_fifo PRIVATE g1lab::plugin)
