#include <cstddef>
#include <random>
#include <sphagnum/kernel.hpp>
#include <sphagnum/layout.hpp>

#include "support/testing.hpp"

using namespace sphagnum;

namespace {

SPHAGNUM_STRUCT(Hinge, (std::uint8_t, is_locked), (float[2][3], axes));
SPHAGNUM_STRUCT(Body, (std::int16_t, kind), (std::uint64_t, id), (Hinge[2], hinges), (float, mass));

/// Random structs that may hold earlier ones, and what a kernel should find when it measures them.
struct RandomStructs {
  RandomStructs(int count, Scalar last_scalar) {
    std::mt19937 engine(count);
    for (int k = 0; k < count; ++k) {
      std::vector<Layout::Member> members;
      for (auto left = 1 + engine() % 6; left > 0; --left) {
        const auto scalar = static_cast<Scalar>(engine() % (static_cast<unsigned>(last_scalar) + 1));
        Layout layout = scalar;
        if (engine() % 4 == 0) layout = Layout::vector(scalar, 2U << engine() % 4);
        if (k > 0 && engine() % 4 == 0) layout = layouts[engine() % k];
        while (engine() % 3 == 0 && layout.bytes() < 200) layout = Layout(layout, 1 + engine() % 5);
        members.push_back({"member_" + std::to_string(left), layout});
      }
      add("Struct" + std::to_string(k), members);
    }
  }

  void add(const std::string& name, const std::vector<Layout::Member>& members) {
    const Layout& layout = layouts.emplace_back(name, members);
    declarations += layout.declaration();
    measure("sizeof(" + name + ")", layout.bytes());
    for (const Layout::Member& member : members) {
      const std::string access = "((global " + name + "*)found)->" + member.name;
      measure("(global char*)&" + access + " - (global char*)found", layout.offset_of(member.name));
      measure("sizeof(" + access + ")", member.layout.bytes());
    }
  }

  void measure(const std::string& expression, std::size_t bytes) {
    statements += "found[" + std::to_string(expected.size()) + "] = " + expression + ";\n";
    expected.push_back(bytes);
  }

  std::vector<Layout> layouts;
  std::string declarations;
  std::string statements;
  std::vector<std::uint64_t> expected;
};

}  // namespace

TEST_CASE("one declaration serves the host and a kernel", "[layout]") {
  const Layout layout = layout_of<Body>();
  CHECK(layout.bytes() == sizeof(Body));
  CHECK(layout.alignment() == alignof(Body));
  CHECK(layout.offset_of("hinges") == offsetof(Body, hinges));
  CHECK(layout.offset_of("mass") == offsetof(Body, mass));

  constexpr Source weigh{"weigh.cl", R"(
kernel void weigh(global Body* bodies) {
  global Body* body = bodies + get_global_id(0);
  body->mass = body->kind + body->id + body->hinges[1].axes[1][0];
  body->hinges[1].is_locked = 1;
})"};
  std::vector<Body> bodies{{}, {.kind = 1, .id = 20}};
  bodies[1].hinges[1].axes[1][0] = 300;
  const Array array = struct_array(test_device(), bodies);
  const std::string declaration = layout.declaration();
  Kernel(test_device(), {{"Body", declaration}, weigh}, "weigh").launch(2, 1, {{"bodies", array}});
  bodies = read_structs<Body>(array);
  CHECK(bodies[1].mass == 321);
  CHECK(bodies[1].hinges[1].is_locked == 1);
  CHECK_THROWS_WITH(read_structs<Hinge>(array), says("structs of 28"));
}

TEST_CASE("random layouts have the same offsets on the device", "[layout]") {
  const Device& device = test_device();
  const RandomStructs structs(100, device.info().has_double ? Scalar::float64 : Scalar::float32);
  const std::string text =
      structs.declarations + "kernel void measure(global ulong* found) {\n" + structs.statements + "}";
  const Array found(device, Scalar::uint64, structs.expected.size());
  Kernel(device, {{"measure.cl", text}}, "measure").launch(1, 1, {{"found", found}});
  CHECK(found.read<std::uint64_t>() == structs.expected);
}

TEST_CASE("a layout that C could not declare is an error", "[layout]") {
  const Layout::Member count{"count", Scalar::int32};
  const Layout inner("Inner", {count});
  CHECK_THROWS_WITH(Layout("Empty", {}), says("at least one member"));
  CHECK_THROWS_WITH(Layout("Twice", {count, count}), says("two members named count"));
  CHECK_THROWS_WITH(Layout("2d", {count}), says("'2d' cannot name"));
  CHECK_THROWS_WITH(Layout("Spaced", {{"a b", inner}}), says("'a b' cannot name"));
  CHECK_THROWS_WITH(Layout("Inner", {{"inner", inner}}), says("two different structs named Inner"));
  CHECK_THROWS_WITH(Layout(inner, 0), says("elements, not 0"));
  CHECK_THROWS_WITH(Layout::vector(Scalar::float32, 3), says("lanes, not 3"));
  CHECK_THROWS_WITH(inner.offset_of("cuont"), says("did you mean 'count'"));
}
