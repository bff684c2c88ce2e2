# Run by _ubft_verilate() at build time. Which files Verilator writes depends on the RTL, so this
# gathers them into two with fixed names: what runs every cycle, and the rest.
#
# With ENGINE and REPLICAS it also writes ubft::make_<NAME>(), which gives the model's ports by
# name. With CORE and OPTIONS_TOOL, that description adds to the options.

function(write_outputs fast slow read)
  set(prelude [[
#include "sim/core/verilator_hooks.hpp"
#include <verilated.h>
#define VL_READMEM_N(hex, bits, depth, lsb, name, ...) \
  VL_READMEM_N(hex, bits, depth, lsb, ::ubft::find_data_file(name), __VA_ARGS__)
]])
  if(ENGINE STREQUAL SystemC)
    string(PREPEND prelude "#include <systemc.h>\n")  # or Verilator declares its own sc_time_stamp
  endif()
  file(WRITE ${FOLDER}/fast.cpp "${prelude}${fast}")
  file(WRITE ${FOLDER}/slow.cpp "${prelude}${slow}")
  set(files "${FOLDER}/fast.cpp:" ${read})
  list(TRANSFORM files REPLACE " " "\\\\ ")
  list(JOIN files " " rule)
  file(WRITE ${FOLDER}/sources.d "${rule}\n")
endfunction()

# Every file of RTL that Verilator read, those that it found through `include too.
function(list_files_read result)
  file(STRINGS ${FOLDER}/V${NAME}__verFiles.dat read REGEX "^S ")
  list(TRANSFORM read REPLACE "^.*\"([^\"]*)\"$" "\\1")
  list(FILTER read EXCLUDE REGEX "/verilator_bin$|/verilated_std[^/]*$")
  set(existing "")
  foreach(file IN LISTS read SOURCES)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${base} NORMALIZE)
    if(EXISTS ${file} AND NOT IS_DIRECTORY ${file})
      list(APPEND existing ${file})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES existing)
  set(${result} ${existing} PARENT_SCOPE)
endfunction()

function(hash_files result)
  set(hashes "")
  foreach(file IN LISTS ARGN)
    file(SHA256 ${file} hash)
    list(APPEND hashes ${hash})
  endforeach()
  list(SORT hashes)
  string(SHA256 hash "${hashes}")
  string(SUBSTRING ${hash} 0 16 hash)
  set(${result} ${hash} PARENT_SCOPE)
endfunction()

# Verilator's header is the one list of ports that all its versions write alike.
function(list_ports result)
  file(READ ${FOLDER}/V${NAME}.h header)
  set(visits "")
  string(REGEX MATCHALL "VL_(IN|OUT)[0-9W]*\\([(]?&[A-Za-z0-9_]+[)]?,[0-9]+,[0-9]+" ports "${header}")
  foreach(port IN LISTS ports)
    string(REGEX MATCH "VL_(IN|OUT).*&([A-Za-z0-9_]+)[)]?,([0-9]+),([0-9]+)" _ "${port}")
    string(COMPARE EQUAL ${CMAKE_MATCH_1} IN is_input)
    math(EXPR width "${CMAKE_MATCH_3} - ${CMAKE_MATCH_4} + 1")
    string(APPEND visits "each(\"${CMAKE_MATCH_2}\", top.${CMAKE_MATCH_2}, ${is_input}, ${width});\n")
  endforeach()
  string(REGEX MATCHALL "sc_(in|out)<[^\n&]*&[A-Za-z0-9_]+" ports "${header}")
  foreach(port IN LISTS ports)
    string(REGEX REPLACE ".*&" "" port "${port}")
    string(APPEND visits "each(\"${port}\", top.${port});\n")
  endforeach()
  set(${result} "${visits}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
set(base ${FOLDER})

if(CORE)
  cmake_path(GET CORE PARENT_PATH base)  # so that its options may name relative paths
  execute_process(COMMAND ${OPTIONS_TOOL} ${CORE} ${REPLICAS} OUTPUT_VARIABLE described
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  if(described STREQUAL "")
    write_outputs("#include \"sim/core/model.hpp\"
namespace ubft { ModelMaker make_${NAME}() { return {}; } }\n" "" "${CORE}")
    return()
  endif()
  string(REPLACE ";" "\;" described "${described}")
  string(REPLACE "\n" ";" described "${described}")
endif()

# Verilator insists on these, but needs them only for its own makefile, which we do not use.
set(ENV{SYSTEMC_INCLUDE} unused)
set(ENV{SYSTEMC_LIBDIR} unused)
execute_process(COMMAND ${VERILATOR} --Mdir ${FOLDER} ${OPTIONS} ${described} ${SOURCES}
                WORKING_DIRECTORY ${base} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

set(fast "")
set(slow "")
file(GLOB generated RELATIVE ${FOLDER} ${FOLDER}/V${NAME}*.cpp)
foreach(file IN LISTS generated)
  if(file MATCHES "__Slow|__Syms")
    string(APPEND slow "#include \"${file}\"\n")
  else()
    string(APPEND fast "#include \"${file}\"\n")
  endif()
endforeach()
list_files_read(read)

if(ENGINE)
  hash_files(hash ${read})
  list_ports(visits)
  set(header sim/core/native_model.hpp)
  if(ENGINE STREQUAL SystemC)
    set(header sim/systemc/systemc_model.hpp)
  endif()
  string(APPEND fast "#include \"${header}\"
namespace ubft {
struct ${NAME}_ports {
  static void visit(V${NAME}& top, auto each) {
${visits}  }
};
ModelMaker make_${NAME}() {
  return {${REPLICAS}, Engine::k${ENGINE}, \"${hash}\", ${ENGINE}Model<V${NAME}, ${NAME}_ports>::make};
}
}  // namespace ubft
")
endif()
write_outputs("${fast}" "${slow}" "${read}")
