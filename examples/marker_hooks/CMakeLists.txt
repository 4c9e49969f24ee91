cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(log_once LANGUAGES CXX)

if(NOT TARGET g1lab::plugin)
  find_package(g1lab REQUIRED)
endif()
add_library(log_once MODULE log_once.cpp)
target_link_libraries(log_once PRIVATE g1lab::plugin)
