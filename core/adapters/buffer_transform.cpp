#include <cmath>
#include <utility>

#include "buffers.hpp"

namespace sphagnum {
namespace {

/// Bounds how far the buffers move before each evaluation, by the speeds that the last one has left.
class BufferTravel : public Extension {
 public:
  BufferTravel(const Model& model, BufferStates& buffers, double& elapsed)
      : model_(model), buffers_(buffers), elapsed_(elapsed) {}

  void after_blocks(KernelBuilder& kernels) override {
    first_speed_ = kernels.fusion.results;
    for (const auto& [name, state] : buffers_) {
      Group& particles = state.buffer.particles;
      const formula::Value velocity = kernels.read(particles, particles.field("velocity"));
      kernels.raise_result(particles, kernels.add_result(), formula::dot(velocity.parts, velocity.parts));
    }
  }

  void before_launches() override {
    const double time = model_.globals.time;
    for (auto& [name, state] : buffers_) {
      elapsed_ = time - std::exchange(state.time, time).value_or(time);
      // A little more, since the speed was rounded.
      state.buffer.particles.add_travel(1.0001 * std::abs(elapsed_) * state.speed);
    }
  }

  void take(std::span<const double> results) override {
    std::size_t index = first_speed_;
    for (auto& [name, state] : buffers_) state.speed = std::sqrt(results[index++]);
  }

 private:
  const Model& model_;
  BufferStates& buffers_;
  double& elapsed_;
  /// Where the squares of the greatest speeds begin among the results.
  std::size_t first_speed_ = 0;
};

class BufferTransform : public Transform {
 public:
  BufferTransform(Model& model, BufferStates& buffers) : model_(model), buffers_(buffers) {}

  std::optional<bool> flag(const Group& group, const std::string& name) const override {
    return name == "is_buffer" ? std::optional(is_buffer(buffers_, group)) : std::nullopt;
  }

  void select(const std::vector<Work*>& works) override {
    if (buffers_.empty()) return;
    for (Work* work : works) {
      for (const auto& [name, state] : buffers_)
        work->groups.insert(work->groups.end(), {&state.buffer.particles, &state.newcomers});
      if (work->has_rates) add_updates(*work);
    }
    // A stretch may read what another has derived.
    std::set<Field*> wanted_elsewhere;
    for (std::size_t known = 1; known != wanted_elsewhere.size();) {
      known = wanted_elsewhere.size();
      for (const Work* work : works) {
        std::ranges::copy_if(
            needed_fields(*work, wanted_elsewhere), std::inserter(wanted_elsewhere, wanted_elsewhere.end()),
            [&](const Field* field) { return !work->derives(*field) && is_derived(works, *field); });
      }
    }
    for (Work* work : works) {
      const std::set<Field*> needed = needed_fields(*work, wanted_elsewhere);
      std::erase_if(work->blocks, [&](const Block& block) { return is_idle(block, needed); });
    }
  }

  std::unique_ptr<Extension> extend(const Work& work) override {
    return work.has_rates && !buffers_.empty() ? std::make_unique<BufferTravel>(model_, buffers_, elapsed_)
                                               : nullptr;
  }

 private:
  void add_updates(Work& work) {
    std::vector<Block> others = std::exchange(work.blocks, {});
    for (const auto& [name, state] : buffers_) {
      for (const Term& term : state.buffer.updates)
        WorkBuilder(model_, work).add_statements(term, Part::lead, term.step);
      work.bounded_positions.insert(&state.buffer.particles.position());
    }
    for (Block& block : work.blocks) block.step = &elapsed_;
    std::ranges::move(others, std::back_inserter(work.blocks));
  }

  static bool is_derived(const std::vector<Work*>& works, const Field& field) {
    return std::ranges::any_of(works, [&](const Work* work) {
      return std::ranges::any_of(work->blocks, [&](const Block& block) {
        return block.is_pass() && std::ranges::count(block.access.writes, &field,
                                                     [](const auto& write) { return write.first; }) > 0;
      });
    });
  }

  bool is_prescribed(const std::string& name) const {
    const auto moves_by_it = [&](const auto& entry) {
      return entry.second.buffer.fluid.position().declaration().rate == name;
    };
    return name == "position" || name == "velocity" || name == "density" || name == "pressure" ||
           std::ranges::any_of(buffers_, moves_by_it);
  }

  bool is_idle(const Block& block, const std::set<Field*>& needed) const {
    if (block.part == Part::lead || !is_buffer(buffers_, *block.group)) return false;
    const auto is_needed = [&](const auto& write) { return needed.contains(write.first); };
    const auto sets_prescribed = [&](const auto& write) { return is_prescribed(write.first->name()); };
    return block.part == Part::start || std::ranges::any_of(block.access.writes, sets_prescribed) ||
           std::ranges::none_of(block.access.writes, is_needed);
  }

  /// `needed`, and all that the blocks which are not idle read.
  std::set<Field*> needed_fields(const Work& work, std::set<Field*> needed) const {
    for (std::size_t known = needed.size() + 1; known != needed.size();) {
      known = needed.size();
      for (const Block& block : work.blocks) {
        if (is_idle(block, needed)) continue;
        for (const auto& read : block.access.reads) needed.insert(read.first);
        for (const auto& read : block.access.neighbor_reads) needed.insert(read.first);
      }
    }
    return needed;
  }

  Model& model_;
  BufferStates& buffers_;
  /// The time since the last evaluation, which is `dt` in the buffers' updates.
  double elapsed_ = 0;
};

}  // namespace

std::shared_ptr<Transform> buffer_transform(Model& model, BufferStates& buffers) {
  return std::make_shared<BufferTransform>(model, buffers);
}

}  // namespace sphagnum
