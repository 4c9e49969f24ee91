find_package(benchmark 1.7 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(g1lab_micro ${sources})
target_link_libraries(g1lab_micro PRIVATE g1lab::workloads benchmark::benchmark TBB::tbb)
set_target_properties(g1lab_micro PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
