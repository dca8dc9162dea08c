# LLVM 15 unless LLVM_DIR names another.
find_package(LLVM CONFIG REQUIRED HINTS /usr/lib/llvm-15/lib/cmake/llvm)

# The few static components start faster than the whole shared library. Debian's LLVM 19 needs
# libzstd-dev for them, and does not depend on it.
set(llvm_libraries LLVMBitReader LLVMCore LLVMSupport)
if(LLVM_ENABLE_ZSTD AND NOT TARGET zstd::libzstd_shared)
  set(llvm_libraries LLVM)
endif()
clprove_layer(frontend PUBLIC clprove_ir PRIVATE ${llvm_libraries})
target_include_directories(clprove_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(clprove_frontend PRIVATE
  CLPROVE_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}"
  CLPROVE_LLVM_MAJOR="${LLVM_VERSION_MAJOR}")
