// The prelude, clprove_cuda.h, declares all that this header would.
