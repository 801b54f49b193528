// The short examples of docs/toolkit.md. Each `show` prints what the comment beside it says.
// Usage: toolkit_tour [cpu|gpu|INDEX]
#include <cstdio>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/brute_force.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/gradient.hpp>
#include <sphagnum/kd_tree.hpp>
#include <sphagnum/kernel.hpp>
#include <sphagnum/layout.hpp>

using namespace sphagnum;

void show(double number, const char* ending = "\n") { std::printf("%.4g%s", number, ending); }

void show(const Array& array) {
  const std::vector<double> numbers = array.read_converted();
  for (const double& number : numbers) show(number, &number == &numbers.back() ? "\n" : " ");
}

void algorithms(const Device& device) {
  Array cells(device, std::vector<std::uint32_t>{2, 0, 2, 1});
  Array masses(device, std::vector<float>{1, 2, 3, 4});
  const Array order = sort_by_key(cells, 2);
  masses = gather(masses, order);
  const Array totals = sum_by_cell(cells, 3, masses);
  show(order);           // 1 3 0 2
  show(totals);          // 2 4 4
  show(argmax(totals));  // 1

  const Array sum = reduce(totals, Reduction::sum);
  show(elementwise("unit * m / sum", {{"unit", 100}, {"m", totals}, {"sum", sum}}));  // 20 40 40
}

void searches(const Device& device) {
  const Array points(device, std::vector<float>{0, 0, 3, 0, 0, 4}, 2);
  const Array queries(device, std::vector<float>{3, 4}, 2);
  const KdTree tree(points);
  const auto [ids, distances] = tree.nearest(queries, 4);
  show(ids);                                  // 2 1 0 -1
  show(distances);                            // 3 4 5 inf
  show(tree.within(queries, 5).indices);      // 2 1
  show(hausdorff_distance(points, queries));  // 5

  const Array handicaps(device, std::vector<float>{-20, 0, 0});
  const auto [indices, squares] = brute_force_nearest(points, queries, 2, {.points = &handicaps});
  show(indices);  // 0 2
  show(squares);  // 5 9

  const NeighborLists lists = neighbor_lists(points, 3.5);
  show(lists.offsets);  // 0 1 2 2
  show(lists.indices);  // 1 0

  const Array heights(device, std::vector<float>{0, 6, -4});
  show(cloud_gradient(points, heights, 10));  // 2 -1 2 -1 2 -1
  const Array image(device, std::vector<float>{0, 1, 4, 5, 6, 9});
  show(volume_gradient(image, {3, 2}, {1, 1}));  // 0 5 2 5 4 5 0 5 2 5 4 5
}

SPHAGNUM_STRUCT(Hinge, (std::uint8_t, is_locked), (float[2][3], axes));
SPHAGNUM_STRUCT(Body, (std::int16_t, kind), (Hinge[2], hinges), (float, mass));

void structs(const Device& device) {
  const Source weigh{"weigh.cl", "kernel void weigh(global Body* body) { body->mass = 2 * body->kind; }"};
  const Array bodies = struct_array(device, std::vector<Body>{{.kind = 21}});
  const std::string declaration = layout_of<Body>().declaration();
  Kernel(device, {{"Body", declaration}, weigh}, "weigh").launch(1, 1, {{"body", bodies}});
  show(read_structs<Body>(bodies)[0].mass);  // 42
}

int main(int count, char** arguments) try {
  const Device device(count > 1 ? arguments[1] : "");
  algorithms(device);
  searches(device);
  structs(device);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
