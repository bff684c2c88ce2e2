# Run by ubft_verilate() at build time. Which files Verilator writes depends on the RTL, so this
# gathers them into two with fixed names: what runs every cycle, and the rest.

file(GLOB stale ${FOLDER}/*)
if(stale)
  file(REMOVE ${stale})
endif()
execute_process(COMMAND ${VERILATOR} --Mdir ${FOLDER} ${OPTIONS} ${SOURCES}
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

set(fast "")
set(slow "")
file(GLOB generated RELATIVE ${FOLDER} ${FOLDER}/${PREFIX}*.cpp)
foreach(file IN LISTS generated)
  if(file MATCHES "__Slow|__Syms")
    string(APPEND slow "#include \"${file}\"\n")
  else()
    string(APPEND fast "#include \"${file}\"\n")
  endif()
endforeach()
file(WRITE ${FOLDER}/fast.cpp "${fast}")
file(WRITE ${FOLDER}/slow.cpp "${slow}")

set(hashes "")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${FOLDER}/${PREFIX}_model.h
     "#pragma once\n#include \"${PREFIX}.h\"\n#undef UBFT_RTL_HASH\n#define UBFT_RTL_HASH \"${hash}\"\n")
