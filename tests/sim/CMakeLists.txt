add_subdirectory(bus)
