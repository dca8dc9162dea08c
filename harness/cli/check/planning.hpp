#pragma once

#include <string>

#include "cli/check/request.hpp"
#include "driver/compiler.hpp"
#include "plan/plan.hpp"

namespace clprove::cli {

/// Whether an image with no size is assumed to be as large as the kernel needs.
enum class ImageSides : std::uint8_t { Stated, Open };

/// The plan of one check, named after its kernel. The request must have a global size.
plan::Plan makePlan(const Request& request, const std::string& path, const std::string& text,
                    driver::Compiler& compiler, ImageSides sides = ImageSides::Stated);

}  // namespace clprove::cli
