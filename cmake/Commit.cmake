# Gives a result's provenance the commit that was built, if the source is a git checkout.
execute_process(
  COMMAND git --git-dir=${PROJECT_SOURCE_DIR}/.git rev-parse HEAD --git-path logs/HEAD
  OUTPUT_VARIABLE g1lab_head
  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(g1lab_head MATCHES "^([0-9a-f]+)\n(.+)$")
  set_source_files_properties(bench/provenance.cpp PROPERTIES COMPILE_DEFINITIONS "G1LAB_COMMIT=\"${CMAKE_MATCH_1}\"")
  # Every commit and checkout writes to this log.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_MATCH_2})
endif()
