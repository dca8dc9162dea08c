clprove_add_verify(verify PROGRAM clprove-models MODELS . KERNELS ../kernels OPTIONAL_CUDA_DEVICE)
clprove_unity(clprove-models-objects)

# ccache gives the compiler paths from the build folder; reports want them from the top one.
target_compile_options(clprove-models-objects PRIVATE -fmacro-prefix-map=../=)
