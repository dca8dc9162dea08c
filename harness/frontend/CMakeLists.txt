# LLVM 15 unless LLVM_DIR names another.
find_package(LLVM CONFIG REQUIRED HINTS /usr/lib/llvm-15/lib/cmake/llvm)

# The few static components start faster than the whole shared library. Debian's LLVM 19 needs
# libzstd-dev for them, and does not depend on it.
set(llvm_libraries LLVMBitReader LLVMCore LLVMDemangle LLVMSupport)
if(LLVM_ENABLE_ZSTD AND NOT TARGET zstd::libzstd_shared)
  set(llvm_libraries LLVM)
endif()
clprove_layer(frontend PUBLIC clprove_ir PRIVATE ${llvm_libraries})
target_include_directories(clprove_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(clprove_frontend PRIVATE
  CLPROVE_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}"
  CLPROVE_LLVM_MAJOR="${LLVM_VERSION_MAJOR}"
  CLPROVE_HOST_TRIPLE="${LLVM_HOST_TRIPLE}")

# The build tree has CUDA's headers where an installation has them, as seen from the programs.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clprove)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cuda/include ${PROJECT_BINARY_DIR}/lib/clprove/cuda
  SYMBOLIC)
