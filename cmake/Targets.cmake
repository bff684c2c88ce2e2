# Helpers for this project's own targets.

# Gives a target our include root, version and warnings.
function(ubft_own_code target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target} PRIVATE UBFT_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion
    $<$<CXX_COMPILER_ID:Clang>:-Wno-sign-conversion>  # GCC's -Wconversion leaves it out too
    -Wno-missing-field-initializers  # designated initialisers leave fields out on purpose
    -ffp-contract=off                # fused multiplies would make timing differ between CPUs
    $<$<STREQUAL:$<CONFIG>,>:-O2>     # in a project that fetches this one and sets no build type
    $<$<BOOL:${UBFT_WERROR}>:-Werror>)
  if(UBFT_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  endif()
endfunction()

# Compiles the files as one unit, with these options. Most of a file's compile time goes to the
# standard library's headers and templates, so this pays that cost once. File-local names must
# differ between the files.
function(ubft_compile_together target unit options)
  set(text "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    string(APPEND text "#include \"${file}\"\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_${unit}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "@text@" @ONLY)
  target_sources(${target} PRIVATE ${source})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC takes an included file for a header, where an unnamed namespace would be a mistake.
    list(APPEND options -Wno-subobject-linkage)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
      list(APPEND options -ffold-simple-inlines)  # no function for each std::move, even at -O0
    endif()
  endif()
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# ubft_sources(<target> [HOT <file>...] [COLD <file>...])
#
# HOT files are optimised. COLD files run about once, and compile in a third of the time
# unoptimised.
function(ubft_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HOT;COLD")
  ubft_own_code(${target})
  if(NOT arg_HOT AND NOT arg_COLD)
    return()
  endif()
  if(arg_HOT)
    ubft_compile_together(${target} hot "" ${arg_HOT})
  endif()
  if(arg_COLD)
    ubft_compile_together(${target} cold -O0 ${arg_COLD})
  endif()

  # This target is never built. It gives clang-tidy and editors a compile command for each file.
  add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${arg_HOT} ${arg_COLD})
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${target}_files PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
  set_property(GLOBAL APPEND PROPERTY UBFT_OWN_TARGETS ${target})
endfunction()

# Installs ubft_<name>, and aliases it as ubft::<name>, which is its name in the installed package.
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

# ubft_library(<name> [HOT ...] [COLD ...] [PUBLIC <library>...] [PRIVATE <library>...])
function(ubft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HOT;COLD;PUBLIC;PRIVATE")
  add_library(${name} STATIC)
  ubft_sources(${name} HOT ${arg_HOT} COLD ${arg_COLD})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  ubft_export(${name})
endfunction()

# Writes <function>.cpp, which holds text files as `std::span<const BundledFile> ubft::<function>()`.
function(ubft_bundle function)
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
  set(${function} ${source} PARENT_SCOPE)
endfunction()
