#include "launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "embedded/kernels/core/compiler/frame.cl.hpp"
#include "formula/print.hpp"

namespace sphagnum {
namespace {

constexpr std::size_t gpu_group_size = 128;

std::size_t divided_up(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

/// Whether a kernel's arguments fit the 1024 bytes that OpenCL promises, with room for those of its frame.
bool arguments_fit(const KernelText& text, std::size_t parts, Scalar real) {
  constexpr std::size_t pointer_bytes = 8;
  const std::size_t pointers = text.fields.size() + text.host_values.size() + 2 * text.lists.size() + parts;
  // One vector more, for their alignment.
  const std::size_t vectors = text.parameters.empty() ? 0 : text.parameters.size() + 1;
  return pointers * pointer_bytes + vectors * parameters_in_vector * bytes_of(real) <= 960;
}

}  // namespace

Launch::Launch(const Model& model, const Work& work, const Fusion& fusion,
               std::vector<const FusedKernel*> parts)
    : model_(&model), graph_(&fusion.graph), parts_(std::move(parts)) {
  if (is_native()) return;
  text_ = print_kernel(model, fusion.graph, parts_, true);
  is_small_enough_ = arguments_fit(text_, parts_.size(), model.world.real);
  if (!is_small_enough_) text_ = print_kernel(model, fusion.graph, parts_, false);
  std::vector<std::string> stages;
  for (const FusedKernel* part : parts_) {
    std::ranges::copy_if(part->stages, std::back_inserter(stages),
                         [&](const std::string& name) { return std::ranges::count(stages, name) == 0; });
    for (const FusedKernel::Store& store : part->stores) {
      if (!work.bounded_positions.contains(store.field)) edited_.push_back(store.field);
    }
  }
  timer_name_ = stages.empty() ? work.stage : fmt::format("{}", fmt::join(stages, "+"));
}

void Launch::run(Relation& relation, const Array& results, std::size_t first_result, std::size_t counter) {
  const Device& device = model_->device;
  const auto lanes = static_cast<std::size_t>(model_->lanes());
  if (!kernel_) {
    const std::string prelude = formula::Dialect{model_->world.real, model_->lanes()}.prelude();
    std::vector<Source> sources{{"prelude", prelude}, embedded::frame_cl, {"generated", text_.code}};
    if (has_loops()) sources.insert(sources.end() - 1, relation.search().code());
    // Numbers below the normal range would make every division and root longer.
    kernel_.emplace(device, sources, "evaluate", Defines{}, "-cl-denorms-are-zero");
  }
  for (Field* field : edited_) field->edit();

  std::size_t particles = 0;
  for (const FusedKernel* part : parts_) particles += part->group->size();
  const auto cores = static_cast<std::size_t>(device.info().compute_units);
  // Enough chunks to keep every core busy to the end, and few enough that each is worth taking.
  const std::size_t chunk_rows = lanes == 1
                                     ? kernel_->group_size_up_to(gpu_group_size)
                                     : std::clamp<std::size_t>(particles / lanes / (32 * cores), 8, 128);
  std::vector<Argument> arguments{
      {"chunk_rows", chunk_rows}, {"results", results}, {"first_result", first_result}};
  std::deque<std::string> names;
  std::size_t chunks = 0;
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    arguments.emplace_back(names.emplace_back("count" + std::to_string(k)), parts_[k]->group->size());
    arguments.emplace_back(names.emplace_back("first_chunk" + std::to_string(k)), chunks);
    chunks += divided_up(parts_[k]->group->size(), lanes * chunk_rows);
  }
  arguments.emplace_back("chunks", chunks);
  for (const auto& [name, field] : text_.fields) arguments.emplace_back(name, field->values());
  for (const auto& [name, id] : text_.host_values) arguments.emplace_back(name, graph_->evaluate(id));
  for (const auto& [name, values] : text_.parameters) arguments.emplace_back(name, values);
  for (const auto& [name, pairs] : text_.lists) {
    for (const auto& [ending, array] : relation.search().arrays(pairs))
      arguments.emplace_back(names.emplace_back(name + ending), *array);
  }
  const auto launch = [&] {
    const Device::Timer timer(device, timer_name_);
    if (lanes == 1) {
      kernel_->launch(chunks * chunk_rows, chunk_rows, arguments);
    } else {
      kernel_->launch(std::min(chunks, cores), 1, arguments);
    }
  };
  arguments.emplace_back("counter", counter);
  if (text_.halo_reads.empty()) return launch();
  // The interior is worked on while the halos' records are under way.
  relation.send(text_.halo_reads);
  arguments.emplace_back("takes_edge", 0);
  launch();
  device.flush();
  relation.receive();
  arguments.end()[-2] = {"counter", counter + 1};
  arguments.end()[-1] = {"takes_edge", 1};
  launch();
}

std::vector<Launch> plan_launches(const Model& model, const Work& work, const Fusion& fusion) {
  std::vector<Launch> launches;
  for (const FusedKernel& kernel : fusion.kernels) {
    if (!launches.empty() && launches.back().parts()[0]->wave == kernel.wave) {
      std::vector<const FusedKernel*> parts = launches.back().parts();
      parts.push_back(&kernel);
      if (Launch joined(model, work, fusion, std::move(parts)); joined.is_small_enough()) {
        launches.back() = std::move(joined);
        continue;
      }
    }
    launches.emplace_back(model, work, fusion, std::vector{&kernel});
  }
  return launches;
}

}  // namespace sphagnum
