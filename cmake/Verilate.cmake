# Verilator's own verilate() runs while CMake configures and recompiles the runtime for every
# target. These targets verilate only when they are built, and share one runtime.

include(${CMAKE_CURRENT_LIST_DIR}/Arguments.cmake)

# ubft_verilate(<name> TOP <module> SOURCES <file>... [TRACE]
#               [INCLUDE_DIRS <folder>...] [DEFINES <name>=<value>...]
#               [PARAMETERS <name>=<value>...] [VERILATOR_OPTIONS <option>...]
#               [EMPTY_MODULES <module>...])
#
# Makes the library <name>, with the class V<name> in V<name>.h.
function(ubft_verilate name)
  _ubft_rtl_keywords()
  cmake_parse_arguments(PARSE_ARGV 1 arg "TRACE" "TOP" "${rtl_keywords}")
  _ubft_refuse_unknown_arguments(ubft_verilate TOP TRACE)
  if(NOT DEFINED arg_TOP OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "usage: ubft_verilate(<name> TOP <module> SOURCES <file>...)")
  endif()
  set(trace "")
  if(arg_TRACE)
    set(trace --trace-fst --trace-structs)
  endif()
  _ubft_forwarded_rtl()
  _ubft_verilate(${name} TOP ${arg_TOP} OPTIONS --cc ${trace} ${rtl})
endfunction()

# Internal. Sets `rtl` to the caller's arguments that describe RTL, to pass them on.
function(_ubft_forwarded_rtl)
  _ubft_rtl_keywords()
  set(rtl "")
  foreach(keyword IN LISTS rtl_keywords)
    string(APPEND rtl ";${keyword};${arg_${keyword}}")
  endforeach()
  set(rtl "${rtl}" PARENT_SCOPE)
endfunction()

# Internal. Sets `options` to the Verilator options that every model gets, on top of those in
# sim/build/verilator.cpp. Sets `optimise` to the compiler's options for the fastest model.
function(_ubft_common_options)
  set(options -O3 --x-initial unique --x-assign unique -Werror-USERERROR PARENT_SCOPE)
  set(optimise -O2)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # On Verilator's code these passes take a sixth of the time, and make the model no faster.
    list(APPEND optimise -fno-gcse -fno-schedule-insns2 -fno-tree-vrp)
  endif()
  set(optimise ${optimise} PARENT_SCOPE)
endfunction()

# Internal. sim/build/request.hpp explains the arguments. CLASS replaces <name> in V<name>.
# SPEED trades a model's speed for compile time. `medium` saves a third of the compile time and
# makes the model a little slower. `low` saves two thirds and makes the model very slow.
# The default is _UBFT_MODEL_SPEED, or else the fastest model.
# CODE_ONLY makes no library, and sets `folder` to where fast.cpp and slow.cpp will be.
function(_ubft_verilate name)
  _ubft_rtl_keywords()
  cmake_parse_arguments(PARSE_ARGV 1 arg "CODE_ONLY"
                        "TOP;CLASS;CORE;TIMERS;PLANTED;ENGINE;REPLICAS;SPEED" "OPTIONS;${rtl_keywords}")
  if(NOT arg_CLASS)
    set(arg_CLASS ${name})
  endif()
  if(NOT arg_SPEED)
    set(arg_SPEED ${_UBFT_MODEL_SPEED})
  endif()
  _ubft_common_options()
  list(PREPEND arg_OPTIONS ${options})
  if(arg_ENGINE STREQUAL Native)
    list(PREPEND arg_OPTIONS --cc --trace-fst --trace-structs)
  elseif(arg_ENGINE STREQUAL SystemC)
    # So that each port's type shows its width.
    list(PREPEND arg_OPTIONS --sc --pins-bv 2 --trace-fst --trace-structs)
    if(NOT arg_SPEED)
      set(arg_SPEED medium)  # most of a run's time goes to SystemC itself
    endif()
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.verilated)
  set(request ${CMAKE_CURRENT_BINARY_DIR}/${name}.request)
  _ubft_write_request(${request})

  # ubft-verilate uses its libraries to read a core's description, so a model with a description
  # depends on the whole program.
  get_property(generator GLOBAL PROPERTY UBFT_GENERATOR_FILES)
  if(arg_CORE OR NOT generator)
    set(generator ubft::verilate)
  endif()
  add_custom_command(
    OUTPUT ${folder}/fast.cpp ${folder}/slow.cpp
    COMMAND ubft::verilate build ${request} ${folder}
    DEPENDS ${request} ${sources} ${arg_CORE} ${arg_TIMERS} ${arg_PLANTED} ${generator}
            ${VERILATOR_BIN}
    DEPFILE ${folder}/sources.d
    COMMENT "Verilating ${name}"
    VERBATIM)
  if(arg_CODE_ONLY)
    set(folder ${folder} PARENT_SCOPE)
    return()
  endif()

  add_library(${name} STATIC ${folder}/fast.cpp ${folder}/slow.cpp)
  # Optimise in every build type, since nobody steps through generated code.
  target_compile_options(${name} PRIVATE -w -O0)
  if(arg_SPEED STREQUAL low)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)  # to read the headers only once
  elseif(arg_SPEED STREQUAL medium)
    set_source_files_properties(${folder}/fast.cpp PROPERTIES COMPILE_OPTIONS -O1)
  else()
    set_source_files_properties(${folder}/fast.cpp PROPERTIES COMPILE_OPTIONS "${optimise}")
  endif()
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
  target_link_libraries(${name} PUBLIC ubft::verilator)
  if(arg_ENGINE)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(arg_ENGINE STREQUAL SystemC)
    target_link_libraries(${name} PUBLIC ubft::systemc)
  endif()
endfunction()
