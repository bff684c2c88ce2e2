# Every block's model, compiled as one file: each is far smaller than Verilator's headers.
add_library(rtl_blocks STATIC)
target_link_libraries(rtl_blocks PUBLIC ubft_verilator)
set(code "")

# Verilates the module ubft_<name> as the class V<name>. The other arguments are its parameters.
macro(ubft_block name)
  _ubft_verilate(${name} CODE_ONLY TOP ubft_${name} OPTIONS ${UBFT_BLOCK_OPTIONS} PARAMETERS ${ARGN}
                 SOURCES ${UBFT_RTL_SOURCES} ${CMAKE_CURRENT_SOURCE_DIR}/ubft_layouts.sv)
  list(APPEND code ${folder}/fast.cpp ${folder}/slow.cpp)
  target_include_directories(rtl_blocks SYSTEM PUBLIC ${folder})
  set_property(GLOBAL PROPERTY UBFT_BLOCK_${name} PARAMETERS ${ARGN})  # for its mutants
  set_property(GLOBAL APPEND PROPERTY UBFT_BLOCKS ${name})
endmacro()

ubft_block(fifo Width=8 Depth=4)
ubft_block(round_robin Width=5)
ubft_block(unanimity Replicas=3)
ubft_block(echo_table Replicas=3 Series=3 Shelves=4 Depth=4 Width=8)
ubft_block(lease Clients=3)
ubft_block(timer)
ubft_block(inbox)
ubft_block(sequencer)
ubft_block(poller Replicas=3 SweepCycles=20)
ubft_block(line_reader Replicas=3)
ubft_block(line_writer Replicas=3)
ubft_block(links Replicas=3)
ubft_block(shipper Replicas=3)
ubft_block(silence Patience=4)
ubft_block(rejoiner)
ubft_block(batcher GapCycles=20)
# With three replicas there is only one witness, so "all" could not be told from "any".
ubft_block(request_pool Replicas=5)
ubft_block(ctb Replicas=5)
ubft_block(proposer Replicas=3)
ubft_block(validator Replicas=3)
ubft_block(promises Replicas=3 GapCycles=8)
ubft_block(path_timer)
ubft_block(view_timer Replicas=3)
ubft_block(commit_counter Replicas=3)
ubft_block(courier Replicas=3)
ubft_block(installer Replicas=3)
ubft_block(asker)
ubft_block(voter Replicas=3)
ubft_block(tally Replicas=5)
ubft_block(announcer)
ubft_block(listener Replicas=3)
ubft_block(registers Replicas=3)
ubft_block(hasher)
ubft_block(fetcher)
ubft_block(resender Replicas=3)
ubft_block(suspicion Replicas=3)
ubft_block(opener Replicas=3)
ubft_block(view_checker Replicas=3)
ubft_block(logger)
ubft_block(executor Replicas=3)
ubft_block(layouts)

set_source_files_properties(${code} PROPERTIES HEADER_FILE_ONLY ON)
target_sources(rtl_blocks PRIVATE ${code})
ubft_compile_together(rtl_blocks all "-w;-O0" ${code})

# Objects, so that each mutant can link them with its own block.
add_library(rtl_test_code OBJECT)
ubft_test_sources(rtl_test_code catch_up_test.cpp certify_test.cpp common_test.cpp
  consensus_test.cpp control_messages_test.cpp courier_test.cpp ctb_test.cpp execution_test.cpp
  layouts_test.cpp registers_test.cpp requests_test.cpp resender_test.cpp shipper_test.cpp
  slow_path_test.cpp transport_test.cpp view_change_test.cpp)
target_link_libraries(rtl_test_code PUBLIC rtl_blocks ubft_testbench ubft_core GTest::gmock_main)
ubft_test(rtl_tests LIBRARIES rtl_test_code UNSANITIZED)

function(ubft_elaboration_test name top parameter message)
  add_test(NAME Elaboration.${name}
    COMMAND ${VERILATOR_BIN} --lint-only --top-module ${top} -G${parameter} ${UBFT_RTL_SOURCES})
  # A pattern makes CTest ignore the exit status, so it must also show that Verilator gave up.
  set_tests_properties(Elaboration.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "USER(ERROR|FATAL)[^\n]*${message}.*Exiting due to")
endfunction()

ubft_elaboration_test(TheCoreRefusesFourReplicas
  ubft_core Replicas=4 "Replicas must be 3, 5 or 7")
ubft_elaboration_test(AFifoRefusesADepthOfThree
  ubft_fifo Depth=3 "Depth must be a power of two, at least 2")

add_test(NAME Rules COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/rules_test.py)
