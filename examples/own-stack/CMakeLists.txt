cmake_minimum_required(VERSION 3.22)
project(own-stack LANGUAGES CXX)

if(NOT TARGET ubft::bus)
  find_package(ubft-sim REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(own_stack_test own_stack_test.cpp)
target_link_libraries(own_stack_test PRIVATE ubft::core GTest::gtest_main)

enable_testing()
add_test(NAME own_stack_test COMMAND own_stack_test)
