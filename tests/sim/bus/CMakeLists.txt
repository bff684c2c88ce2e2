ubft_test(bus_tests
  SOURCES axi_habits_test.cpp axi_memory_test.cpp axi_pins_test.cpp axi_reset_test.cpp
          rules_test.cpp stream_test.cpp
  LIBRARIES ubft_bus)
