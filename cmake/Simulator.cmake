# ubft_add_simulator(<name> CORE <core.toml> [GATE <gate.toml>] SOURCES <file>...)
#
# Makes, for a core of your own:
#   <name>               the simulator, with every command of ubft-sim
#   <name>_core          a library for your tests, which gives Cluster and run() that core
#   <name>_core_systemc  the same with the SystemC engine and ClusterModule
#   <name>-gate          lint, regression, curves and trial synthesis; <name>-gate-lint and so on
function(ubft_add_simulator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CORE;GATE" "SOURCES")
  if(NOT arg_CORE OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: ubft_add_simulator(<name> CORE <core.toml> SOURCES <file>...)")
  endif()
  cmake_path(ABSOLUTE_PATH arg_CORE)
  string(MAKE_C_IDENTIFIER ${name} prefix)

  # Only at build time can the description be read. A size that it does not list comes out empty.
  set(described
    SOURCES ${arg_SOURCES} DEPENDS ${arg_CORE} ubft::core_options
    DEFINES -DCORE=${arg_CORE} -DOPTIONS_TOOL=$<TARGET_FILE:ubft::core_options>)
  set(native "")
  set(systemc "")
  foreach(size 3 5 7)
    _ubft_model(${prefix}_native_${size} Native ${size} ${described})
    list(APPEND native ${prefix}_native_${size})
    if(TARGET ubft::systemc)
      _ubft_model(${prefix}_systemc_${size} SystemC ${size} ${described})
      list(APPEND systemc ${prefix}_systemc_${size})
    endif()
  endforeach()

  set(design CORE ${arg_CORE} SIMULATOR $<TARGET_FILE:${name}>)
  _ubft_design(${name}_core ${design} MODELS ${native})
  _ubft_design(${name}_core_systemc ${design} MODELS ${native} ${systemc})
  _ubft_program(${name} ${name}_core_systemc)

  _ubft_describe_gate(${name} ${arg_CORE} "${arg_GATE}" ${arg_SOURCES})
  get_property(scripts GLOBAL PROPERTY UBFT_GATE_SCRIPTS)
  set(gate python3 -B ${scripts}/core_gate.py ${CMAKE_CURRENT_BINARY_DIR}/${name}.gate
           --out ${CMAKE_CURRENT_BINARY_DIR}/${name}-reports)
  foreach(stage "" lint regress fuzz curves synth)
    string(JOIN - target ${name} gate ${stage})
    add_custom_target(${target} COMMAND ${gate} ${stage} DEPENDS ${name}
                      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL VERBATIM)
  endforeach()
endfunction()

# Internal. Writes <name>.gate, which tells sim/gate/core.py what was built.
function(_ubft_describe_gate name core settings)
  if(NOT settings)
    cmake_path(REPLACE_FILENAME core gate.toml OUTPUT_VARIABLE settings)
  endif()
  set(lines $<TARGET_FILE:${name}> ${core} ${VERILATOR_BIN} $<TARGET_FILE:ubft::core_options>)
  foreach(file ${settings} ${ARGN})
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND lines ${file})
  endforeach()
  list(JOIN lines "\n" lines)
  file(GENERATE OUTPUT ${name}.gate CONTENT "${lines}\n")
endfunction()

# Internal. One verilated core, with its ports by name. It takes _ubft_verilate()'s arguments.
function(_ubft_model name engine replicas)
  set(options --cc)
  if(engine STREQUAL SystemC)
    # So that each port's type shows its width. Most of a run's time goes to SystemC itself.
    set(options --sc --pins-bv 2 QUICK_BUILD)
  endif()
  _ubft_verilate(${name} ${ARGN} OPTIONS --trace-fst --trace-structs ${options}
                 DEFINES -DENGINE=${engine} -DREPLICAS=${replicas})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  if(engine STREQUAL SystemC)
    target_link_libraries(${name} PUBLIC ubft::systemc)
  endif()
endfunction()

# Internal. A library that defines linked_design().
function(_ubft_design name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CORE;CLASS;HEADER;SIMULATOR" "MODELS")
  if(NOT arg_CLASS)
    set(arg_CLASS DescribedDesign)
    set(arg_HEADER sim/core/described_design.hpp)
  endif()
  file(READ ${arg_CORE} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_CORE})
  list(REMOVE_DUPLICATES arg_MODELS)
  set(declarations "")
  set(makers "")
  foreach(model IN LISTS arg_MODELS)
    string(APPEND declarations "ModelMaker make_${model}();\n")
    string(APPEND makers "make_${model}(), ")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/design.cpp.in ${name}.cpp @ONLY)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_compile_definitions(${name} PRIVATE "UBFT_SIMULATOR=\"${arg_SIMULATOR}\"")
  target_link_libraries(${name} PUBLIC ${arg_MODELS} ubft::debug)
endfunction()

# Internal. The command line, on one such library.
function(_ubft_program name design)
  add_executable(${name} $<TARGET_OBJECTS:ubft::main>)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE ubft::cli ${design})
endfunction()
