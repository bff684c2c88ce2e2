# The linters of C++ and shell. `./dev lint` runs them with the rest.

file(GLOB_RECURSE cxx_files CONFIGURE_DEPENDS
     models/*.[ch]pp sim/*.[ch]pp tests/*.[ch]pp examples/*.[ch]pp)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS tests/*.sh examples/*.sh)

add_custom_target(lint-format COMMAND clang-format --dry-run --Werror ${cxx_files}
                  COMMENT "clang-format" VERBATIM)
add_custom_target(lint-shell COMMAND shellcheck -x dev .ci/run ${scripts}
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "shellcheck" VERBATIM)
add_custom_target(lint)
add_dependencies(lint lint-format lint-shell)

# clang-tidy is slow, so a file is checked again only when something that it reads has changed.
set(stamps "")
set(names "")
get_property(targets GLOBAL PROPERTY UBFT_OWN_TARGETS)
foreach(target IN LISTS targets)
  get_target_property(folder ${target}_files SOURCE_DIR)
  get_target_property(sources ${target}_files SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE OUTPUT_VARIABLE file)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    set(stamp ${PROJECT_BINARY_DIR}/tidy/${name}.ok)
    if(NOT file IN_LIST cxx_files)
      continue()
    endif()
    cmake_path(GET stamp PARENT_PATH stamp_folder)
    file(MAKE_DIRECTORY ${stamp_folder})
    add_custom_command(OUTPUT ${stamp}
      COMMAND clang-tidy --quiet -p ${PROJECT_BINARY_DIR} --extra-arg=-fno-caret-diagnostics
              --extra-arg=-Wno-everything --extra-arg=-Wp,-dependency-file,${stamp}.d,-MT,${stamp} ${file}
      COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
      DEPENDS ${file} ${PROJECT_SOURCE_DIR}/.clang-tidy ${target}_headers
      DEPFILE ${stamp}.d
      COMMENT "clang-tidy ${name}" VERBATIM)
    list(APPEND stamps ${stamp})
    string(APPEND names "${name}\n")
  endforeach()
  # Some headers are generated. A custom target waits for them without making the stamps stale.
  add_custom_target(${target}_headers)
  add_dependencies(${target}_headers ${target})
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/tidy/sources.txt "${names}")
add_custom_target(lint-tidy DEPENDS ${stamps})
add_dependencies(lint lint-tidy)
