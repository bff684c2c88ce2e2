add_test(NAME Gate.Scripts COMMAND python3 -B -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR} "*_test.py")
set_tests_properties(Gate.Scripts PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/sim/gate)
