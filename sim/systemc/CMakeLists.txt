ubft_library(ubft_systemc
  HOT cluster_module.cpp kernel.cpp
  PUBLIC ubft_scenario PkgConfig::ubft_systemc)

# SystemC links only with code that claims the C++ standard that it was built for, and names that
# standard in a symbol.
list(GET ubft_systemc_LINK_LIBRARIES 0 library)
file(STRINGS ${library} symbol REGEX "sc_api_version_[0-9_]+cxx[0-9]+L" LIMIT_COUNT 1)
if(symbol MATCHES "cxx([0-9]+L)")
  target_compile_definitions(ubft_systemc PUBLIC SC_CPLUSPLUS=${CMAKE_MATCH_1})
endif()
