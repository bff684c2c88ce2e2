ubft_library(ubft_init
  COLD buses.cpp core_file.cpp draft.cpp hierarchy.cpp init.cpp kernel.cpp kernel_xml.cpp
       names.cpp offer.cpp project_files.cpp registers.cpp sources.cpp stream_roles.cpp
  PUBLIC ubft_build
  PRIVATE pugixml::pugixml ubft_description)
include(GNUInstallDirs)
target_compile_definitions(ubft_init PRIVATE
  UBFT_VERILATOR="${VERILATOR_BIN}" UBFT_PACKAGE_FOLDER="${CMAKE_INSTALL_LIBDIR}/cmake/ubft-sim")
