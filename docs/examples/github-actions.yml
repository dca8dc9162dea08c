# For a CMake project that gets clprove with FetchContent and calls
# clprove_add_verify(verify MODELS ... KERNELS ...).
name: verify
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install packages
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git zstd g++ cmake \
            ninja-build ccache pkg-config clang-15 llvm-15-dev libz3-dev libgmp-dev libmpfr-dev libabsl-dev \
            zlib1g-dev libfmt-dev libcli11-dev nlohmann-json3-dev opencl-clhpp-headers ocl-icd-opencl-dev \
            pocl-opencl-icd
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - name: Prove the kernels
        run: |
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
          cmake --build build --target verify
      - name: Show findings in code scanning
        if: ${{ !cancelled() && hashFiles('build/reports/report.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: build/reports/report.sarif
      - name: Keep the HTML report and the counterexamples
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: clprove-reports
          path: build/reports
