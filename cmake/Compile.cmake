# Compiler settings, and the function that turns a folder into a library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
# Clang 19 blames the caller of std::stable_sort for a deprecated call inside libstdc++ 12. GCC keeps the warning.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
add_compile_definitions(G1LAB_VERSION="${PROJECT_VERSION}")
# Lint and the sanitizer presets compile each library as one file, which is several times faster. So the names in
# anonymous namespaces must differ within a library, and they seem to be shadowed by other files' local variables.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD)
  add_compile_options(-Wno-shadow $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
if(G1LAB_WERROR)
  add_compile_options(-Werror)
endif()
if(G1LAB_SANITIZE)
  add_compile_options(-fsanitize=${G1LAB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(G1LAB_SANITIZED)
  add_link_options(-fsanitize=${G1LAB_SANITIZE})
endif()

# ThreadSanitizer cannot see into libtbb and misreads Boost.Lockfree, and a suppression would hide our own races too.
if(G1LAB_SANITIZE MATCHES thread)
  set_source_files_properties(concurrent/lane.cpp concurrent/pointer_queue.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

# g1lab_library(FOLDER [PUBLIC ...] [PRIVATE ...]) builds g1lab::FOLDER from every source below FOLDER but main.cpp
# and the microbenchmarks.
function(g1lab_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main|bench/micro/[^/]+)\\.cpp$")
  add_library(g1lab_${folder} STATIC ${sources})
  add_library(g1lab::${folder} ALIAS g1lab_${folder})
  target_include_directories(g1lab_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_features(g1lab_${folder} PUBLIC cxx_std_20)
  target_compile_definitions(g1lab_${folder} PUBLIC $<$<BOOL:${G1LAB_CHECKED}>:G1LAB_CHECKED>)
  target_link_libraries(g1lab_${folder} ${ARGN})
endfunction()
