ubft_library(ubft_base
  SOURCES base/bits.cpp base/context.cpp base/error.cpp base/files.cpp base/random.cpp
          base/size.cpp base/text.cpp base/time.cpp base/toml_table.cpp
  PUBLIC fmt::fmt
  PRIVATE tomlplusplus::tomlplusplus PkgConfig::ubft_xxhash
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# These run once, and optimising their libraries' templates takes long.
set_source_files_properties(base/text.cpp base/toml_table.cpp profile_toml.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)

ubft_library(ubft_models
  SOURCES adversary.cpp kvstore.cpp memory.cpp node_faults.cpp profile.cpp profile_toml.cpp
          signer.cpp words.cpp roce/fabric.cpp roce/faults.cpp roce/hazards.cpp roce/landings.cpp
          roce/late_writes.cpp roce/model_stack.cpp roce/network.cpp roce/pipeline.cpp
          roce/plugged_stack.cpp roce/requester.cpp roce/responder.cpp roce/stack.cpp
  PUBLIC ubft_base
  PRIVATE PkgConfig::ubft_sodium)

file(GLOB profiles CONFIGURE_DEPENDS profiles/*.toml)
ubft_bundle(ubft_models bundled_profiles ${profiles})
