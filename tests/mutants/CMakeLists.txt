# Simulators with one bug each, planted in a copy of the RTL. Each is built only when asked for.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mutants)

# Sets `sources` to the list, with a changed copy in place of `file`.
function(mutate name file old new)
  set(change ${CMAKE_CURRENT_BINARY_DIR}/${name}/change)
  file(CONFIGURE OUTPUT ${change}.old CONTENT "@old@" @ONLY)
  file(CONFIGURE OUTPUT ${change}.new CONTENT "@new@" @ONLY)
  cmake_path(GET file FILENAME copy)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}/${copy})
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/Mutate.cmake)
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -DFILE=${file} -DCOPY=${copy} -DCHANGE=${change} -P ${script}
    DEPENDS ${file} ${change}.old ${change}.new ${script}
    COMMENT "Planting ${name}" VERBATIM)
  set(sources "")
  foreach(source IN LISTS ARGN)
    string(REPLACE ${file} ${copy} source ${source})
    list(APPEND sources ${source})
  endforeach()
  set(sources ${sources} PARENT_SCOPE)
endfunction()

# Makes the simulator mutant-<name>, for three replicas, with `old` in rtl/<file> changed to `new`.
# More such triples may follow. For a file with block tests, it also makes mutant-<name>-tests.
function(mutant name file)
  set(sources ${UBFT_RTL_SOURCES})
  foreach(first RANGE 1 ${ARGC} 3)
    if(first EQUAL ARGC)
      break()
    endif()
    math(EXPR old "${first} + 1")
    math(EXPR new "${first} + 2")
    cmake_path(GET ARGV${first} FILENAME changed)
    set(current ${sources})  # which an earlier triple may have replaced
    list(FILTER current INCLUDE REGEX "/${changed}$")
    mutate(${name}/${first} ${current} "${ARGV${old}}" "${ARGV${new}}" ${sources})
  endforeach()
  set(speed medium)
  if(name IN_LIST UBFT_BRIEF_MUTANTS)
    set(speed low)
  endif()
  _ubft_verilate(mutant_${name} ENGINE Native REPLICAS 3 TOP ubft_core SPEED ${speed} SOURCES ${sources}
                 TIMERS ${PROJECT_SOURCE_DIR}/rtl/core.toml)
  _ubft_extra_program(mutant-${name} ${UBFT_DESIGN} MODELS mutant_${name})

  cmake_path(GET file STEM module)
  if(module STREQUAL ubft_map_pkg)
    # Replicas agree on a wrong map. Only a test that knows the right one can tell.
    set(module ubft_line_writer)
  endif()
  string(REPLACE ubft_ "" block ${module})
  get_property(parameters GLOBAL PROPERTY UBFT_BLOCK_${block})
  if(NOT parameters)
    set(list "${list}${name}\n" PARENT_SCOPE)
    return()
  endif()
  _ubft_verilate(mutant_${name}_block CLASS ${block} TOP ${module} SOURCES ${sources}
                 ${parameters} OPTIONS ${UBFT_BLOCK_OPTIONS})
  add_executable(mutant-${name}-tests)
  # The linker takes the class from the first library that has it.
  target_link_libraries(mutant-${name}-tests PRIVATE mutant_${name}_block rtl_test_code)
  target_link_options(mutant-${name}-tests PRIVATE LINKER:--allow-multiple-definition)
  set_target_properties(mutant_${name}_block mutant-${name}-tests PROPERTIES EXCLUDE_FROM_ALL ON)
  set(list "${list}${name} ${block}\n" PARENT_SCOPE)
endfunction()

set(list "")
include(mutants.cmake)
file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/list.txt "${list}")
set(list "")
include(protocol_mutants.cmake)
file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/protocol_list.txt "${list}")

# The example core, whose followers acknowledge to the wrong address.
set(example ${PROJECT_SOURCE_DIR}/examples/own-core)
mutate(hung_example ${example}/sequencer_kernel.v "send(3'd0, 8'd8, k" "send(3'd0, 8'd16, k"
       ${example}/sequencer.v ${example}/sequencer_control.v ${example}/sequencer_kernel.v)
ubft_add_simulator(hung_example CORE ${example}/core.toml SOURCES ${sources})
_ubft_program(mutant-hung_example hung_example_core)  # without SystemC, which is slow to build
set_target_properties(hung_example mutant-hung_example PROPERTIES EXCLUDE_FROM_ALL ON)

# The same as it is, for the search to break.
ubft_add_simulator(plain_example CORE ${example}/core.toml SOURCES ${example}/sequencer.v
                   ${example}/sequencer_control.v ${example}/sequencer_kernel.v)
_ubft_program(example plain_example_core)
set_target_properties(plain_example example PROPERTIES EXCLUDE_FROM_ALL ON)

# The accounts example, which leaves out the last node's operations.
set(example ${PROJECT_SOURCE_DIR}/examples/accounts)
mutate(accounts ${example}/accounts.v "peer == nodes ?" "peer >= nodes - 5'd1 ?" ${example}/accounts.v)
ubft_add_simulator(mutant-accounts CORE ${example}/core.toml SOURCES ${sources} NO_SYSTEMC)
set_target_properties(mutant-accounts PROPERTIES EXCLUDE_FROM_ALL ON)

include(generated.cmake)
