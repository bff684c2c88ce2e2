cmake_minimum_required(VERSION 3.22)
project(accounts LANGUAGES CXX)

if(NOT TARGET ubft::bus)
  find_package(ubft-sim REQUIRED)
endif()

ubft_add_simulator(accounts-sim CORE core.toml SOURCES accounts.v NO_SYSTEMC)

enable_testing()
add_test(NAME accounts_converge COMMAND accounts-sim regress ${CMAKE_CURRENT_SOURCE_DIR}/scenarios)
