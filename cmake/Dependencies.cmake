# What the libraries link with. The installed package reads this file too.

find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(verilator 5.006 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(ubft_pcap REQUIRED QUIET IMPORTED_TARGET libpcap)
pkg_check_modules(ubft_sodium REQUIRED QUIET IMPORTED_TARGET libsodium)
pkg_check_modules(ubft_xxhash REQUIRED QUIET IMPORTED_TARGET libxxhash)
pkg_check_modules(ubft_systemc QUIET IMPORTED_TARGET systemc)
