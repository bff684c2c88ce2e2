set(sources buses.cpp core_file.cpp draft.cpp hierarchy.cpp init.cpp kernel.cpp kernel_xml.cpp
            names.cpp offer.cpp project_files.cpp registers.cpp sources.cpp stream_roles.cpp)
ubft_library(ubft_init SOURCES ${sources} PUBLIC ubft_build PRIVATE pugixml::pugixml ubft_design)

# It runs once, and Verilator does the work.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
include(GNUInstallDirs)
set_property(SOURCE init.cpp PROPERTY COMPILE_DEFINITIONS
  UBFT_VERILATOR="${VERILATOR_BIN}" UBFT_PACKAGE_FOLDER="${CMAKE_INSTALL_LIBDIR}/cmake/ubft-sim")
