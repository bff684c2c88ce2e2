// Internal. Every project compiles this, so it stays light.
#pragma once

#include "sim/core/model.hpp"

namespace ubft {

class CoreDesign;

/// A DescribedDesign, without the headers that it takes to declare one.
class DesignHandle {
 public:
  DesignHandle(std::string_view text, const char* file, std::vector<ModelMaker> makers,
               const char* simulator);
  DesignHandle(const DesignHandle&) = delete;
  DesignHandle& operator=(const DesignHandle&) = delete;
  ~DesignHandle();

  // NOLINTNEXTLINE(google-explicit-constructor): it stands where a design's own class may.
  operator const CoreDesign&() const;

 private:
  std::unique_ptr<const CoreDesign> design_;
};

}  // namespace ubft
