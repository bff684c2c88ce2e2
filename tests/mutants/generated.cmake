# What `./dev mutants --generate` builds, once it has written `planted`.
set(planted ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/planted.sv)
unset(_UBFT_MODEL_SPEED)

# Without clock gates, so that a mutant acts as it would in hardware.
set(description ${PROJECT_SOURCE_DIR}/rtl/core.toml)
set(rtl SOURCES ${UBFT_RTL_SOURCES} DEFINES UBFT_UNGATED=1)
_ubft_program(unmutated ubft_core)  # ubft-sim without SystemC, which is slow to build
set_target_properties(unmutated PROPERTIES EXCLUDE_FROM_ALL ON)
set(models "")
foreach(size IN LISTS UBFT_CLUSTER_SIZES)
  _ubft_verilate(mutated_${size} ENGINE Native REPLICAS ${size} TOP ubft_core PLANTED ${planted}
                 PARAMETERS Replicas=${size} OPTIONS ${UBFT_TUNING} TIMERS ${description} ${rtl})
  list(APPEND models mutated_${size})
endforeach()
_ubft_extra_program(mutated ${UBFT_DESIGN} MODELS ${models})
_ubft_describe_gate(unmutated CORE ${description} ${rtl})

# The block tests. The linker takes each block's class from the first file that has it.
add_executable(mutated-block-tests EXCLUDE_FROM_ALL)
get_property(blocks GLOBAL PROPERTY UBFT_BLOCKS)
list(REMOVE_ITEM blocks layouts)  # no part of the core
set(code "")
foreach(block IN LISTS blocks)
  get_property(parameters GLOBAL PROPERTY UBFT_BLOCK_${block})
  _ubft_verilate(mutated_${block} CODE_ONLY CLASS ${block} TOP ubft_${block} PLANTED ${planted}
                 OPTIONS ${UBFT_BLOCK_OPTIONS} ${parameters} ${rtl})
  list(APPEND code ${folder}/fast.cpp ${folder}/slow.cpp)
endforeach()
set_source_files_properties(${code} PROPERTIES HEADER_FILE_ONLY ON)
target_sources(mutated-block-tests PRIVATE ${code})
ubft_compile_together(mutated-block-tests all "-w;-O0" ${code})
target_link_libraries(mutated-block-tests PRIVATE rtl_test_code)
target_link_options(mutated-block-tests PRIVATE LINKER:--allow-multiple-definition)
