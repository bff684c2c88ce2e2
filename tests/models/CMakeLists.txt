ubft_test(model_tests
  SOURCES base_test.cpp node_test.cpp own_stack_test.cpp real_stack_test.cpp recovery_test.cpp
          roce_test.cpp signer_test.cpp words_test.cpp
  LIBRARIES ubft_models)
