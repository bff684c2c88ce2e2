set(shared advice.cpp file_list.cpp model_header.cpp outline.cpp rtl.cpp stand_ins.cpp syntax.cpp
           timer_probes.cpp timers.cpp tokens.cpp verilator.cpp)
ubft_library(ubft_build COLD ${shared} PUBLIC ubft_models)

set(own layout_code.cpp library_code.cpp main.cpp request.cpp)
add_executable(ubft_verilate)
ubft_sources(ubft_verilate COLD ${own})
target_link_libraries(ubft_verilate PRIVATE ubft_build ubft_description PkgConfig::ubft_sodium)
set_target_properties(ubft_verilate PROPERTIES
  OUTPUT_NAME ubft-verilate RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
ubft_export(ubft_verilate)

# ubft-verilate is relinked whenever a library changes, but only these files affect its output.
set(generator ${shared} ${own})
list(TRANSFORM generator PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY UBFT_GENERATOR_FILES ${generator})
