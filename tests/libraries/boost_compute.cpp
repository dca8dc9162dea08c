// boost_compute ALGORITHM N: runs one algorithm of Boost.Compute on N ints.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/count.hpp>
#include <boost/compute/algorithm/find.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/inner_product.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reverse.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <cstdlib>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  namespace compute = boost::compute;
  if (argc != 3) return EXIT_FAILURE;
  const std::string name = argv[1];
  std::vector<int> values(std::stoul(argv[2]));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i * 37 % 101) - 50;

  compute::command_queue& queue = compute::system::default_queue();
  compute::vector<int> in(values.begin(), values.end(), queue);
  compute::vector<int> out(values.begin(), values.end(), queue);
  int total = 0;
  if (name == "reduce") {
    compute::reduce(in.begin(), in.end(), &total, queue);
  } else if (name == "inner_product") {
    compute::inner_product(in.begin(), in.end(), out.begin(), 0, queue);
  } else if (name == "inclusive_scan") {
    compute::inclusive_scan(in.begin(), in.end(), out.begin(), queue);
  } else if (name == "sort") {
    compute::sort(in.begin(), in.end(), queue);
  } else if (name == "copy_if") {
    compute::copy_if(in.begin(), in.end(), out.begin(), compute::lambda::_1 > 0, queue);
  } else if (name == "transform") {
    compute::transform(in.begin(), in.end(), out.begin(), compute::lambda::_1 * 2, queue);
    compute::reverse(out.begin(), out.end(), queue);
  } else if (name == "search") {
    compute::min_element(in.begin(), in.end(), queue);
    compute::find(in.begin(), in.end(), 7, queue);
    compute::count(in.begin(), in.end(), 7, queue);
  } else {
    return EXIT_FAILURE;
  }
  queue.finish();
}
