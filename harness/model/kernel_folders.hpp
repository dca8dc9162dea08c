#pragma once

#include <functional>
#include <set>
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

/// "kernel 'k' of 'FILE'" for each kernel in the folders that is not among `launched`. It reads
/// the text, since only a model knows how a file is built, and so misses those that macros make.
std::vector<std::string> kernelsWithoutModel(
    const std::vector<std::string>& folders,
    const std::set<std::pair<std::string, std::string>>& launched);

}  // namespace clprove::model
