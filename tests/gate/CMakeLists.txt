set(discover -B -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR})
set(path PYTHONPATH=${PROJECT_SOURCE_DIR}/sim/gate)
add_test(NAME Gate.Scripts COMMAND python3 ${discover} "*_test.py")
set_tests_properties(Gate.Scripts PROPERTIES ENVIRONMENT ${path})

# These need pyslang and Yosys, which `./dev gate` installs.
set(tools ${PROJECT_SOURCE_DIR}/.tools/bin)
if(EXISTS ${tools}/python)
  add_test(NAME Gate.MutantsOfSmallModules COMMAND ${tools}/python ${discover} mutation_rtl_test.py)
  set_tests_properties(Gate.MutantsOfSmallModules PROPERTIES
                       ENVIRONMENT "${path};UBFT_YOSYS=${tools}/yosys")
endif()
