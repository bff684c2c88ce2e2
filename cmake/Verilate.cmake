# Verilator's own verilate() runs while CMake configures and recompiles the runtime for every
# target. These targets verilate only when they are built, and share one runtime.

# ubft_verilate(<name> TOP <module> SOURCES ... [PARAMETERS <name>=<value>...] [TRACE])
#
# Makes the library <name>, with the class V<name> in V<name>.h.
function(ubft_verilate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TRACE" "TOP" "SOURCES;PARAMETERS")
  list(TRANSFORM arg_PARAMETERS PREPEND -G)
  set(options --cc --top-module ${arg_TOP} ${arg_PARAMETERS})
  if(arg_TRACE)
    list(APPEND options --trace-fst --trace-structs)
  endif()
  _ubft_verilate(${name} OPTIONS ${options} SOURCES ${arg_SOURCES})
endfunction()

# Internal. Sets `options` to those that every model has.
function(_ubft_common_options)
  # --no-timing ignores delays, such as the `#0` that HLS puts before an initial value.
  set(options -O3 --assert --x-initial unique --x-assign unique --no-timing
              --timescale-override 1ps/1ps -Wno-fatal -Wno-STMTDLY -Werror-USERERROR PARENT_SCOPE)
endfunction()

# Internal. DEFINES are for RunVerilator.cmake, and CLASS replaces <name> in V<name>.
# QUICK_BUILD saves a third of the compiler's time, for a model that is a little slower.
function(_ubft_verilate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QUICK_BUILD" "CLASS" "OPTIONS;SOURCES;DEFINES;DEPENDS")
  if(NOT arg_CLASS)
    set(arg_CLASS ${name})
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.verilated)
  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources ${source})
  endforeach()
  _ubft_common_options()
  list(APPEND options --prefix V${arg_CLASS} ${arg_OPTIONS})

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RunVerilator.cmake)
  add_custom_command(
    OUTPUT ${folder}/fast.cpp ${folder}/slow.cpp
    COMMAND ${CMAKE_COMMAND} -DVERILATOR=${VERILATOR_BIN} -DFOLDER=${folder} -DNAME=${arg_CLASS}
            "-DOPTIONS=${options}" "-DSOURCES=${sources}" ${arg_DEFINES} -P ${script}
    DEPENDS ${sources} ${script} ${VERILATOR_BIN} ${arg_DEPENDS}
    DEPFILE ${folder}/sources.d
    COMMENT "Verilating ${name}"
    VERBATIM)

  add_library(${name} STATIC ${folder}/fast.cpp ${folder}/slow.cpp)
  # Whatever the build type: nobody steps through this code, and unoptimised it crawls.
  set_source_files_properties(${folder}/fast.cpp PROPERTIES
                              COMPILE_OPTIONS $<IF:$<BOOL:${arg_QUICK_BUILD}>,-O1,-O2>)
  set_source_files_properties(${folder}/slow.cpp PROPERTIES COMPILE_OPTIONS -O0)
  target_compile_options(${name} PRIVATE -w)
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
  target_link_libraries(${name} PUBLIC ubft::verilator)
endfunction()
