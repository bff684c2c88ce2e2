cmake_minimum_required(VERSION 3.22)
project(platform LANGUAGES CXX)

if(NOT TARGET ubft::bus)
  find_package(ubft-sim REQUIRED)
endif()

add_executable(platform platform.cpp)
target_link_libraries(platform PRIVATE ubft::core_systemc)

enable_testing()
add_test(NAME platform COMMAND platform)
