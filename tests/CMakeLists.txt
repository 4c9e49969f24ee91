find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One program for each library, from the folder of the same name.
foreach(folder regions concurrent g1 workloads bench)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE g1lab::${folder} fmt::fmt GTest::gmock GTest::gtest_main rapidcheck)
  # Property tests repeat under CTest. Run directly, a program draws a new seed and prints it.
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endforeach()
