# Helpers for this project's own targets.

# Gives a target our include root, version and warnings.
function(ubft_own_code target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target} PRIVATE UBFT_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion
    -Wno-missing-field-initializers  # designated initialisers leave fields out on purpose
    -ffp-contract=off                # fused multiplies would make timing differ between CPUs
    $<$<STREQUAL:$<CONFIG>,>:-O2>     # in a project that fetches this one and sets no build type
    $<$<BOOL:${UBFT_WERROR}>:-Werror>)
  if(UBFT_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  endif()
  set_property(GLOBAL APPEND PROPERTY UBFT_OWN_TARGETS ${target})
endfunction()

# Installs ubft_<name>, and makes it ubft::<name> here as it is there.
function(ubft_export target)
  string(REGEX REPLACE "^ubft_" "" name ${target})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(ubft::${name} ALIAS ${target})
  else()
    add_library(ubft::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} EXCLUDE_FROM_ALL OFF)
  set_property(GLOBAL APPEND PROPERTY UBFT_EXPORTED_TARGETS ${target})
endfunction()

# ubft_library(<name> SOURCES ... [PUBLIC <library>...] [PRIVATE <library>...])
function(ubft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  ubft_own_code(${name})
  ubft_export(${name})
endfunction()

# For many small files that run once, where reading the standard headers takes most of the
# compiler's time. clang-tidy needs a command for each file, so it gets a target of its own.
function(ubft_compile_as_one target)
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

  get_target_property(sources ${target} SOURCES)
  add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
    get_target_property(value ${target} ${property})
    set_property(TARGET ${target}_files PROPERTY ${property} ${value})
  endforeach()
  get_property(linted GLOBAL PROPERTY UBFT_OWN_TARGETS)
  list(TRANSFORM linted REPLACE "^${target}$" ${target}_files)
  set_property(GLOBAL PROPERTY UBFT_OWN_TARGETS ${linted})
endfunction()

# Compiles text files into a target, as `std::span<const BundledFile> ubft::<function>()`.
function(ubft_bundle target function)
  set(entries "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"bundled(${text})bundled\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
