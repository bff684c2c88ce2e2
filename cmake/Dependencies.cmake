# What the libraries link with. The installed package reads this file too.

find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(verilator REQUIRED)
if(NOT verilator_VERSION VERSION_GREATER_EQUAL 5.006)
  message(FATAL_ERROR "ubft-sim needs Verilator 5.006 or later, and the one in ${VERILATOR_ROOT} is older.")
endif()
find_package(ZLIB REQUIRED)
# libcsv ships no CMake or pkg-config file.
find_library(UBFT_CSV_LIBRARY csv REQUIRED)
find_path(UBFT_CSV_INCLUDE_DIR csv.h REQUIRED)
if(NOT TARGET ubft_libcsv)
  add_library(ubft_libcsv UNKNOWN IMPORTED)
  set_target_properties(ubft_libcsv PROPERTIES IMPORTED_LOCATION ${UBFT_CSV_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${UBFT_CSV_INCLUDE_DIR})
endif()
pkg_check_modules(ubft_pcap REQUIRED QUIET IMPORTED_TARGET libpcap)
pkg_check_modules(ubft_sodium REQUIRED QUIET IMPORTED_TARGET libsodium)
pkg_check_modules(ubft_xxhash REQUIRED QUIET IMPORTED_TARGET libxxhash)
pkg_check_modules(ubft_systemc QUIET IMPORTED_TARGET systemc)
