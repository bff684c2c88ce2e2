# The models that cocotb drives. cocotb's own build would slow them down, with -Os and with every
# signal public. These get our Verilator options, compiler and flags, and only their ports are
# public.

foreach(query IN ITEMS share lib-dir)
  execute_process(COMMAND ${python} -m cocotb_tools.config --${query}
                  OUTPUT_VARIABLE cocotb_${query} OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
# cocotb's libraries may need their environment's newer libstdc++, which is found only at run time.
set(link_flags -L${cocotb_lib-dir} -lcocotbvpi_verilator -Wl,--allow-shlib-undefined
               -Wl,-rpath,${cocotb_lib-dir}:${UBFT_COCOTB_PREFIX}/lib)
list(JOIN link_flags " " link_flags)

# Makes the program <top>/<top>, where cocotb's runner looks for it.
function(ubft_cocotb_model top tuning)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${top})
  set(sources ${CMAKE_CURRENT_SOURCE_DIR}/${top}.vlt ${ARGN})
  _ubft_common_options()
  string(JOIN " " flags "${flags}" ${optimise})
  add_custom_command(
    OUTPUT ${folder}/${top}
    COMMAND ${VERILATOR_BIN} --cc --exe --vpi --quiet ${options} ${tuning}
            --assert --no-timing --timescale-override 1ps/1ps -Wno-fatal -Wno-STMTDLY
            --top-module ${top} --prefix Vtop --Mdir ${folder} -o ${top} -LDFLAGS ${link_flags}
            ${sources} ${cocotb_share}/lib/verilator/verilator.cpp
    COMMAND ${UBFT_COCOTB_PREFIX}/bin/make --silent -C ${folder} -f Vtop.mk VM_PARALLEL_BUILDS=0
            CXX=${CMAKE_CXX_COMPILER} LINK=${CMAKE_CXX_COMPILER} AR=${CMAKE_AR} PYTHON3=${python}
            "OBJCACHE=${CMAKE_CXX_COMPILER_LAUNCHER}" "OPT_FAST=${flags}" "OPT_GLOBAL=${flags}"
    DEPENDS ${sources} ${VERILATOR_BIN}
    COMMENT "Building ${top} for cocotb"
    VERBATIM)
  add_custom_target(ubft_cocotb_${top} DEPENDS ${folder}/${top})
  add_dependencies(ubft-bench ubft_cocotb_${top})
endfunction()

ubft_cocotb_model(cluster "${UBFT_TUNING}" ${UBFT_RTL_SOURCES} ${CMAKE_CURRENT_SOURCE_DIR}/cluster.sv)
ubft_cocotb_model(axis_fifo "" ${fifo_source})
