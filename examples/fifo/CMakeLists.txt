cmake_minimum_required(VERSION 3.22)
project(fifo-example LANGUAGES CXX)

if(NOT TARGET ubft::testbench)
  find_package(ubft-sim REQUIRED)
endif()
find_package(GTest REQUIRED)

ubft_verilate(axis_fifo TOP axis_fifo SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/axis_fifo.v TRACE)

add_executable(fifo_test fifo_test.cpp)
target_link_libraries(fifo_test PRIVATE axis_fifo ubft::testbench GTest::gtest_main)

enable_testing()
add_test(NAME fifo_test COMMAND fifo_test)
