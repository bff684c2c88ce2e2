# ubft_core.f lists the sources, for this build and for any other tool.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ubft_core.f)
file(STRINGS ubft_core.f sources)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(UBFT_RTL_SOURCES ${sources} PARENT_SCOPE)

