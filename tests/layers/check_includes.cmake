# cmake -DROOT=FOLDER -DLAYERS=a,b,c -P check_includes.cmake
#
# Fails if a layer includes a later one, or a library that is fenced off from it, or if any
# file but the ledger makes the verdict `proved`.
cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" layers ${LAYERS})

# The headers behind each fence, and the layers that may include them.
set(fences Z3 LLVM OpenCL)
set(Z3_headers "^z3")
set(Z3_layers solver)
set(LLVM_headers "^(llvm|clang)(-c)?/")
set(LLVM_layers frontend)
set(OpenCL_headers "^(CL|OpenCL)/")
set(OpenCL_layers device capture)

# The runner is copied to machines that have neither Z3 nor LLVM.
set(device_may_use support term plan device)

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/*.cpp ${ROOT}/*.hpp)
if(NOT files)
  message(FATAL_ERROR "${ROOT} has no sources")
endif()

foreach(file ${files})
  string(REGEX MATCH "^[^/]*" layer ${file})
  list(FIND layers ${layer} rank)
  if(rank EQUAL -1)
    message(SEND_ERROR "${file} is in no layer")
  endif()
  # All others may compare a verdict with it, and no more.
  file(STRINGS ${ROOT}/${file} lines REGEX "Verdict::Proved|using enum .*Verdict")
  list(FILTER lines EXCLUDE REGEX "([=!]= |case )(plan::)?Verdict::Proved|^ *///")
  if(lines AND NOT file STREQUAL "prove/ledger/ledger.cpp")
    message(SEND_ERROR "${file} makes a proof outside the ledger: ${lines}")
  endif()
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include *[<\"]")
  foreach(line ${lines})
    string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" header "${line}")
    string(REGEX MATCH "^[^/]*" used ${header})
    list(FIND layers ${used} used_rank)
    if(header MATCHES "\\.\\./")
      message(SEND_ERROR "${file} includes by a relative path: ${header}")
    elseif(used_rank GREATER rank)
      message(SEND_ERROR "${file} includes a later layer: ${header}")
    elseif(layer STREQUAL "device" AND used IN_LIST layers AND NOT used IN_LIST device_may_use)
      message(SEND_ERROR "${file} includes what the runner must not link: ${header}")
    endif()
    foreach(fence ${fences})
      if(header MATCHES "${${fence}_headers}" AND NOT layer IN_LIST ${fence}_layers)
        message(SEND_ERROR "${file} is outside the ${fence} fence: ${header}")
      endif()
    endforeach()
  endforeach()
endforeach()
