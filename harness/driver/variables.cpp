#include "driver/variables.hpp"

#include <fmt/core.h>

namespace clprove::driver {

plan::Buffer variableBuffer(term::Store& store, const ir::Function& function,
                            const ir::Parameter& parameter) {
  return {.name = parameter.name,
          .element = parameter.layout,
          .count = store.constant(term::kI64,
                                  function.objects[parameter.object].size / parameter.layout.size)};
}

plan::BufferArgument bindVariable(plan::Plan& plan, const ir::Function& function,
                                  const ir::Parameter& parameter) {
  plan::Buffer buffer = variableBuffer(*plan.terms, function, parameter);
  buffer.contents = plan.terms->addSymbol(
      {.name = buffer.name, .scalar = buffer.element.cell(), .isArray = true});
  buffer.fixed = parameter.initial;
  if (!buffer.fixed.empty()) {
    plan.assumptions.push_back(
        {.text =
             fmt::format("neither the host nor an earlier launch has changed {}", buffer.name)});
  }
  plan.buffers.push_back(std::move(buffer));
  return {.buffer = static_cast<std::uint32_t>(plan.buffers.size() - 1)};
}

}  // namespace clprove::driver
