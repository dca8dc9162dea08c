#pragma once

#include "plan/plan.hpp"
#include "term/assignment.hpp"

/// Global sizes and the sides of images may follow the scalar inputs.
namespace clprove::plan {

OpenExtent globalTerms(term::Store& terms, const Launch& launch);
/// A side that the image does not have is 1.
OpenExtent imageTerms(term::Store& terms, const BufferArgument& image);

/// The terms of all such sizes. A run needs a value for each scalar in them.
std::vector<term::Term> openSizes(const Plan& plan);

/// On these inputs.
Geometry geometryAt(const Plan& plan, std::uint32_t launch, const term::Assignment& inputs);
Extent imageSizeAt(const Plan& plan, const BufferArgument& image, const term::Assignment& inputs);

/// The value that a cell of the buffer's symbol stands for, given the buffer's `bounds`.
term::Term withinBounds(term::Store& terms, term::Term cell, bool isSigned,
                        const std::array<term::Term, 2>& bounds);

}  // namespace clprove::plan
