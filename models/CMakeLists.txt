ubft_library(ubft_base
  SOURCES base/bits.cpp base/context.cpp base/error.cpp base/files.cpp base/random.cpp
          base/size.cpp base/time.cpp base/toml_table.cpp
  PUBLIC fmt::fmt
  PRIVATE tomlplusplus::tomlplusplus PkgConfig::ubft_xxhash)

ubft_library(ubft_models
  SOURCES kvstore.cpp memory.cpp profile.cpp words.cpp
          roce/fabric.cpp roce/faults.cpp roce/network.cpp roce/requester.cpp roce/responder.cpp
          roce/stack.cpp
  PUBLIC ubft_base)

file(GLOB profiles CONFIGURE_DEPENDS profiles/*.toml)
ubft_bundle(ubft_models bundled_profiles ${profiles})
