# Verilator's own verilate() runs while CMake configures and recompiles the runtime for every
# target. These targets verilate only when they are built, and share one runtime.

set(runtime ${VERILATOR_ROOT}/include)
add_library(ubft_verilator_runtime OBJECT
  ${runtime}/verilated.cpp ${runtime}/verilated_threads.cpp ${runtime}/verilated_fst_c.cpp)
target_include_directories(ubft_verilator_runtime SYSTEM PUBLIC ${runtime} ${runtime}/vltstd)
target_compile_options(ubft_verilator_runtime PRIVATE
  -w -include ${PROJECT_SOURCE_DIR}/sim/core/verilator_hooks.hpp)
target_link_libraries(ubft_verilator_runtime PUBLIC Threads::Threads ZLIB::ZLIB)
if(EXISTS ${runtime}/fstcpp)
  # Newer Verilators take LZ4 from the system.
  target_link_libraries(ubft_verilator_runtime PUBLIC lz4)
endif()

# ubft_verilate(<name> TOP <module> SOURCES ... [PARAMETERS <name>=<value>...] [TRACE])
#
# Makes the library <name>, with the class V<name> and the macro UBFT_RTL_HASH in V<name>_model.h.
function(ubft_verilate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TRACE" "TOP" "SOURCES;PARAMETERS")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(TRANSFORM arg_PARAMETERS PREPEND -G)
  set(options --cc -O3 --assert --x-initial unique --x-assign unique --timescale 1ps/1ps
              -Wno-fatal -Werror-USERERROR --top-module ${arg_TOP} --prefix V${name} ${arg_PARAMETERS})
  if(arg_TRACE)
    list(APPEND options --trace-fst --trace-structs)
  endif()

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RunVerilator.cmake)
  add_custom_command(
    OUTPUT ${folder}/fast.cpp ${folder}/slow.cpp ${folder}/V${name}_model.h
    COMMAND ${CMAKE_COMMAND} -DVERILATOR=${VERILATOR_BIN} -DFOLDER=${folder} -DPREFIX=V${name}
            "-DOPTIONS=${options}" "-DSOURCES=${arg_SOURCES}" -P ${script}
    DEPENDS ${arg_SOURCES} ${script} ${VERILATOR_BIN}
    COMMENT "Verilating ${name}"
    VERBATIM)

  add_library(${name} STATIC ${folder}/fast.cpp ${folder}/slow.cpp)
  set_source_files_properties(${folder}/slow.cpp PROPERTIES COMPILE_OPTIONS -O0)
  target_compile_options(${name} PRIVATE -w)
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_link_libraries(${name} PUBLIC ubft_verilator)
endfunction()
