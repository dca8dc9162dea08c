#include "plan/open_sizes.hpp"

#include <algorithm>

#include "term/evaluate.hpp"

namespace clprove::plan {

namespace {

OpenExtent asTerms(term::Store& terms, const Extent& extent) {
  OpenExtent sides;
  for (unsigned d = 0; d < 3; ++d)
    sides[d] = terms.constant(term::kI64, std::max<std::uint64_t>(extent[d], 1));
  return sides;
}

}  // namespace

OpenExtent globalTerms(term::Store& terms, const Launch& launch) {
  return launch.openGlobal ? *launch.openGlobal : asTerms(terms, launch.geometry.global);
}

OpenExtent imageTerms(term::Store& terms, const BufferArgument& image) {
  return image.openImage ? *image.openImage : asTerms(terms, image.image);
}

std::vector<term::Term> openSizes(const Plan& plan) {
  std::vector<term::Term> all;
  const auto add = [&](const std::optional<OpenExtent>& sides) {
    if (sides) all.insert(all.end(), sides->begin(), sides->end());
  };
  for (const Launch& launch : plan.launches) {
    add(launch.openGlobal);
    for (const Argument& argument : launch.arguments) {
      if (const auto* buffer = std::get_if<BufferArgument>(&argument)) add(buffer->openImage);
    }
  }
  return all;
}

Geometry geometryAt(const Plan& plan, std::uint32_t launch, const term::Assignment& inputs) {
  Geometry geometry = plan.launches[launch].geometry;
  const std::optional<OpenExtent>& sides = plan.launches[launch].openGlobal;
  // Inputs that give no valid launch break an assumption, so any size will do for them.
  for (unsigned d = 0; sides && d < 3; ++d)
    geometry.global[d] = std::clamp<std::uint64_t>(
        term::Evaluator(*plan.terms, inputs)((*sides)[d]), 1, geometry.global[d]);
  return geometry;
}

Extent imageSizeAt(const Plan& plan, const BufferArgument& image, const term::Assignment& inputs) {
  Extent size = image.image;
  for (unsigned d = 0; image.openImage && d < 3; ++d)
    size[d] = term::Evaluator(*plan.terms, inputs)((*image.openImage)[d]);
  return size;
}

term::Term withinBounds(term::Store& terms, term::Term cell, bool isSigned,
                        const std::array<term::Term, 2>& bounds) {
  using term::Op;
  return terms.binary(isSigned ? Op::SMin : Op::UMin,
                      terms.binary(isSigned ? Op::SMax : Op::UMax, cell, bounds[0]), bounds[1]);
}

}  // namespace clprove::plan
