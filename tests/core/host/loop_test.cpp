#include <future>
#include <sphagnum/opencl.hpp>

#include "hosted_scenes.hpp"

using namespace sphagnum;

TEST_CASE("A host lands on its times, is called after each step, and cancels from another thread") {
  Simulation beads = load_beads();
  Numbers times;
  beads.on_step([&](Simulation& self) {
    times.push_back(self.time());
    if (self.steps() == 1) CHECK_THROWS_WITH(self.step(), says("a callback cannot take steps"));
    if (self.steps() == 4) std::async(std::launch::async, [&] { self.cancel(); }).get();
    if (self.steps() == 5) throw std::range_error("the host's own");
  });
  CHECK(beads.advance_to(0.05));
  CHECK(beads.advance_to(std::nextafter(0.05, 1)));
  CHECK(!beads.run());
  CHECK_THROWS_AS(beads.advance_to(0.2), std::range_error);
  beads.cancel();
  CHECK(!beads.step());
  CHECK(!beads.is_over());
  CHECK(beads.advance_to(0.15));
  CHECK(largest_difference(times, {0.03, 0.05, 0.08, 0.11, 0.14, 0.15}) < 1e-15);
  CHECK(beads.time() == 0.15);
  CHECK(beads.advance_to(std::nextafter(1, 2)));
  CHECK(beads.is_over());
  CHECK(beads.read("beads", "position")[1] == Approx(1.05));
}

TEST_CASE("A failure is replayed with what the host did, and a snapshot undoes it") {
  Simulation beads = load_beads();
  beads.advance_to(0.01);
  const Snapshot sound = beads.snapshot();
  beads.write("beads", "label", {2}, {-2});
  CHECK_THROWS_WITH(beads.advance_to(0.1),
                    says("in step") && says("'ageing'") && says("particle 2 of 'beads'"));
  CHECK_THROWS_WITH(beads.step(), says("has failed"));
  beads.restore(sound);
  CHECK(beads.run());
  CHECK(largest_difference(beads.read("beads", "age"), Numbers(4, 1)) < 1e-6);
}

TEST_CASE("A host's stage and kernel work on the fields, in the host's own queue") {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(queue_of(test_device()), CL_QUEUE_DEVICE, sizeof(cl_device_id),
                        static_cast<void*>(&device), nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  if (cl_command_queue unordered =
          clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr)) {
    CHECK_THROWS_WITH(device_on(unordered), says("must run in order"));
    clReleaseCommandQueue(unordered);
  }
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* source =
      "kernel void push(global const int* id, global float2* velocity) {"
      "  velocity[get_global_id(0)].x = id[get_global_id(0)]; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  REQUIRE(clBuildProgram(program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "push", nullptr);
  {
    struct Counter : Stage {
      explicit Counter(int& of_runs) : runs(of_runs) {}
      void run() override { ++runs; }
      int& runs;
    };
    int runs = 0;
    Registry registry = test_plugins();
    registry.add(StageType{.name = "counter", .make = [&](Context&, const Options&) {
                             return std::make_unique<Counter>(runs);
                           }});
    registry.add(term_stage({"term0.yaml", ageing_term}));
    Simulation beads(registry, Source{"scene.yaml", beads_scene + std::string("  - ageing\n  - counter\n")},
                     {.device = device_on(queue)});
    CHECK(queue_of(beads.device()) == queue);
    beads.advance_to(0.1);
    const std::array buffers{buffer_of(beads.lend("beads", "id")),
                             buffer_of(beads.lend_to_write("beads", "velocity"))};
    for (cl_uint k = 0; k < 2; ++k)
      clSetKernelArg(kernel, k, sizeof(cl_mem), static_cast<const void*>(&buffers.at(k)));
    const std::size_t count = 4;
    REQUIRE(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr) ==
            CL_SUCCESS);
    beads.advance_to(0.2);
    CHECK(largest_difference(beads.read("beads", "position"),
                             {1000.05, 0.25, 1000.25, 0.25, 1000.45, 0.25, 1000.65, 0.25}) < 1e-6);
    CHECK(runs == beads.steps());
  }
  // They are still the host's.
  CHECK(clFinish(queue) == CL_SUCCESS);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  CHECK(clReleaseCommandQueue(queue) == CL_SUCCESS);
  CHECK(clReleaseContext(context) == CL_SUCCESS);
}
