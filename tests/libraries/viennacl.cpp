// viennacl ROUTINE N: runs one routine of ViennaCL on vectors of N floats, or matrices of N x N.
#define CL_TARGET_OPENCL_VERSION 120
#define VIENNACL_WITH_OPENCL
#include <cstdlib>
#include <map>
#include <string>
#include <vector>
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/direct_solve.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/norm_inf.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

namespace {

namespace linalg = viennacl::linalg;
using Vector = viennacl::vector<float>;
using Matrix = viennacl::matrix<float>;

Matrix dense(unsigned n) {
  std::vector<std::vector<float>> rows(n, std::vector<float>(n, 0.25F));
  for (unsigned i = 0; i < n; ++i) rows[i][i] = 4;
  Matrix matrix(n, n);
  viennacl::copy(rows, matrix);
  return matrix;
}

void makeTridiagonal(unsigned n, viennacl::compressed_matrix<float>& matrix) {
  std::vector<std::map<unsigned, float>> rows(n);
  for (unsigned i = 0; i < n; ++i) {
    rows[i][i] = 4;
    if (i > 0) rows[i][i - 1] = rows[i - 1][i] = -1;
  }
  viennacl::copy(rows, matrix);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  const std::string name = argv[1];
  const auto n = static_cast<unsigned>(std::stoul(argv[2]));
  const Vector x = viennacl::scalar_vector<float>(n, 1.5F);
  Vector y = viennacl::scalar_vector<float>(n, 2);
  viennacl::compressed_matrix<float> sparse;
  if (name == "vector") {
    y += 2.0F * x;
    y = linalg::element_prod(x, y);
  } else if (name == "norms") {
    const float dot = linalg::inner_prod(x, y);
    const float length = linalg::norm_2(x);
    const float largest = linalg::norm_inf(x);
    y *= dot + length + largest;
  } else if (name == "gemv") {
    const Matrix a = dense(n);
    y = linalg::prod(a, x);
    y = linalg::prod(viennacl::trans(a), x);
  } else if (name == "gemm") {
    const Matrix a = dense(n);
    Matrix c = linalg::prod(a, a);
    c += a;
  } else if (name == "solve") {
    linalg::inplace_solve(dense(n), y, linalg::upper_tag());
  } else if (name == "spmv") {
    makeTridiagonal(n, sparse);
    y = linalg::prod(sparse, x);
  } else if (name == "cg") {
    makeTridiagonal(n, sparse);
    y = linalg::solve(sparse, x, linalg::cg_tag(1e-6, 12));
  } else {
    return EXIT_FAILURE;
  }
  viennacl::backend::finish();
}
