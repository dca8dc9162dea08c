#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/program.hpp"

namespace clprove::model {

/// Gives the path and text of a file that a model names. Throws Error.
using KernelLoader = std::function<Program(const std::string& file)>;

/// Reads from the first of the folders that has the file.
KernelLoader loadFrom(std::vector<std::string> folders);

/// `path` from the working folder if it lies below it, as reports and code scanners want it.
std::string shortPath(const std::string& path);

}  // namespace clprove::model
