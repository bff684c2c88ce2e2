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
function(mutant name file old new)
  mutate(${name} ${PROJECT_SOURCE_DIR}/rtl/${file} "${old}" "${new}" ${UBFT_RTL_SOURCES})
  _ubft_model(mutant_${name} Native 3 SOURCES ${sources} OPTIONS --top-module ubft_core)
  _ubft_design(mutant_${name}_core ${UBFT_DESIGN} MODELS mutant_${name}
               SIMULATOR $<TARGET_FILE:mutant-${name}>)
  _ubft_program(mutant-${name} mutant_${name}_core)
  set_target_properties(mutant-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
endfunction()

include(mutants.cmake)

# The example core, whose followers acknowledge to the wrong address.
set(example ${PROJECT_SOURCE_DIR}/examples/own-core)
mutate(hung_example ${example}/sequencer_kernel.v "send(3'd0, 8'd8, k" "send(3'd0, 8'd16, k"
       ${example}/sequencer.v ${example}/sequencer_control.v ${example}/sequencer_kernel.v)
ubft_add_simulator(hung_example CORE ${example}/core.toml SOURCES ${sources})
_ubft_program(mutant-hung_example hung_example_core)  # without SystemC, which is slow to build
set_target_properties(hung_example mutant-hung_example PROPERTIES EXCLUDE_FROM_ALL ON)
