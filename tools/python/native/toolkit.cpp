#include <mutex>
#include <sphagnum/brute_force.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/gradient.hpp>
#include <sphagnum/kd_tree.hpp>

#include "bindings.hpp"
#include "without_gil.hpp"

namespace sphagnum::python {
namespace {

/// Rows of reals that Python lends for one call.
class Lent {
 public:
  explicit Lent(const py::buffer& buffer) : view_(buffer.request()) {
    if (view_.ndim != 2 || (view_.format != "f" && view_.format != "d") ||
        PyBuffer_IsContiguous(view_.view(), 'C') == 0)
      throw Error("the array must be contiguous rows of float32 or float64");
  }

  Array on(const Device& device) const {
    Array array(device, view_.format == "f" ? Scalar::float32 : Scalar::float64,
                static_cast<std::size_t>(view_.shape[0]), static_cast<int>(view_.shape[1]));
    array.write_bytes(0, {static_cast<const std::byte*>(view_.ptr), array.size() * array.row_bytes()});
    return array;
  }

 private:
  py::buffer_info view_;
};

/// A device that Python's threads take in turn, with the GIL released.
class Toolkit {
 public:
  explicit Toolkit(const std::string& choice) : device_(choice) {}

  class Turn {
   public:
    explicit Turn(Toolkit& toolkit) : device(toolkit.device_), lock_(toolkit.mutex_) {}
    const Device& device;

   private:
    WithoutGil release_;
    std::scoped_lock<std::mutex> lock_;
  };

 private:
  Device device_;
  std::mutex mutex_;
};

using TwoResults = std::pair<Rows, Rows>;

TwoResults to_host(const NeighborLists& lists) { return {Rows(lists.offsets), Rows(lists.indices)}; }

class Tree {
 public:
  Tree(std::shared_ptr<Toolkit> toolkit, const py::buffer& points, const Period& period)
      : toolkit_(std::move(toolkit)) {
    const Lent lent(points);
    const Toolkit::Turn turn(*toolkit_);
    tree_.emplace(lent.on(turn.device), KdTreeOptions{.period = period});
  }
  // Its memory returns to the device's pool.
  ~Tree() {  // NOLINT(bugprone-exception-escape): only a broken interpreter fails to release the GIL.
    const Toolkit::Turn turn(*toolkit_);
    tree_.reset();
  }

  TwoResults nearest(const py::buffer& queries, int k) const {
    const Lent lent(queries);
    const Toolkit::Turn turn(*toolkit_);
    const auto [ids, distances] = tree_->nearest(lent.on(turn.device), k);
    return {Rows(distances), Rows(ids)};
  }

  TwoResults within(const py::buffer& queries, double radius) const {
    const Lent lent(queries);
    const Toolkit::Turn turn(*toolkit_);
    return to_host(tree_->within(lent.on(turn.device), radius));
  }

 private:
  std::shared_ptr<Toolkit> toolkit_;
  std::optional<KdTree> tree_;
};

TwoResults nearest(Toolkit& toolkit, const py::buffer& points, const py::buffer& queries, int k) {
  const Lent first(points), second(queries);
  const Toolkit::Turn turn(toolkit);
  const auto [indices, squares] = brute_force_nearest(first.on(turn.device), second.on(turn.device), k);
  return {Rows(squares), Rows(indices)};
}

TwoResults own_lists(Toolkit& toolkit, const py::buffer& points, double radius, const Period& period) {
  const Lent lent(points);
  const Toolkit::Turn turn(toolkit);
  return to_host(neighbor_lists(lent.on(turn.device), radius, period));
}

TwoResults query_lists(Toolkit& toolkit, const py::buffer& points, const py::buffer& queries, double radius,
                       const Period& period) {
  const Lent first(points), second(queries);
  const Toolkit::Turn turn(toolkit);
  return to_host(neighbor_lists(first.on(turn.device), second.on(turn.device), radius, period));
}

Rows gradient_in_cloud(Toolkit& toolkit, const py::buffer& points, const py::buffer& values, double radius,
                       const Period& period) {
  const Lent first(points), second(values);
  const Toolkit::Turn turn(toolkit);
  return Rows(cloud_gradient(first.on(turn.device), second.on(turn.device), radius, period));
}

Rows gradient_in_volume(Toolkit& toolkit, const py::buffer& values, const std::vector<std::size_t>& nodes,
                        const std::vector<double>& spacing) {
  const Lent lent(values);
  const Toolkit::Turn turn(toolkit);
  return Rows(volume_gradient(lent.on(turn.device), nodes, spacing));
}

}  // namespace

void bind_toolkit(py::module_& module) {
  py::class_<Toolkit, std::shared_ptr<Toolkit>>(module, "Toolkit")
      .def(py::init<std::string>())
      .def("nearest", nearest)
      .def("own_lists", own_lists)
      .def("query_lists", query_lists)
      .def("cloud_gradient", gradient_in_cloud)
      .def("volume_gradient", gradient_in_volume);
  py::class_<Tree>(module, "Tree")
      .def(py::init<std::shared_ptr<Toolkit>, const py::buffer&, const Period&>())
      .def("nearest", &Tree::nearest)
      .def("within", &Tree::within);
}

}  // namespace sphagnum::python
