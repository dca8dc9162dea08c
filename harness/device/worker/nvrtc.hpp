#pragma once

#include <string>
#include <vector>

#include "device/run_file.hpp"
#include "device/worker/library.hpp"

namespace clprove::device {

/// NVIDIA's compiler for device code.
class Nvrtc {
 public:
  /// Throws NoCuda.
  Nvrtc();
  Nvrtc(const Nvrtc&) = delete;
  Nvrtc& operator=(const Nvrtc&) = delete;

  struct Binary {
    std::string image;                 ///< For the driver to load.
    std::vector<std::string> symbols;  ///< One for each name.
  };
  /// For a GPU of this compute capability, such as 90. The names are of kernels and variables, as
  /// run files spell them. Throws Unsuitable, or an Error with the compiler's messages.
  [[nodiscard]] Binary build(const RunFile::Source& source, const std::vector<std::string>& names,
                             int capability) const;

 private:
  template <class... Parameters>
  using Entry = Library::Entry<Parameters...>;
  using Handle = void*;
  using Words = const char* const*;

  /// Nothing if the compiler does not know the target.
  [[nodiscard]] std::optional<Binary> buildFor(const std::string& target, const std::string& text,
                                               std::vector<std::string> options,
                                               const std::vector<std::string>& names) const;

  Library library_;
  std::string headers_;  ///< The toolkit's folder of them, if one is found.
  Entry<Handle*, const char*, const char*, int, Words, Words> create_{library_,
                                                                      "nvrtcCreateProgram"};
  Entry<Handle*> destroy_{library_, "nvrtcDestroyProgram"};
  Entry<Handle, const char*> addName_{library_, "nvrtcAddNameExpression"};
  Entry<Handle, const char*, const char**> symbolOf_{library_, "nvrtcGetLoweredName"};
  Entry<Handle, int, Words> compile_{library_, "nvrtcCompileProgram"};
};

}  // namespace clprove::device
