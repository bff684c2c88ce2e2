#include "sim/core/design_handle.hpp"

#include "sim/core/described_design.hpp"

namespace ubft {

DesignHandle::DesignHandle(std::string_view text, const char* file, std::vector<ModelMaker> makers,
                           const char* simulator)
    : design_(std::make_unique<DescribedDesign>(text, file, std::move(makers), simulator)) {}

DesignHandle::~DesignHandle() = default;

DesignHandle::operator const CoreDesign&() const { return *design_; }

}  // namespace ubft
