#pragma once
#include "handover.hpp"
#include "kernel_arguments.hpp"

namespace sphagnum {

/// Couples one fluid on two levels, through the families at the edge of the finer one's zone.
class Overlap {
 public:
  Overlap(const Zones& zones, std::size_t fine_level, const Context& coarse, const Context& fine,
          const std::string& fluid);

  /// Both levels are filled all over. Each keeps its own part, and gets its guards.
  void begin();
  /// The coarse level is `span` ahead. The fine guards get the rates that will take them there.
  void lead_fine_guards(double span, bool settles = false);
  /// The fine level has caught up. The coarse guards take its values, and all guards get the carried fields.
  void match_guards(bool settles = false);
  /// Both, after an evaluation that was no step. The outermost guards, whose rates are wrong, take the values
  /// at once.
  void settle();
  /// Then, if the particles have moved far enough, families cross the edge, end and begin.
  void exchange(std::span<const JumpListener> listeners);

  void keep(const State& state);

  /// Of the fastest box that the zone follows, in m/s.
  double zone_speed = 0;

 private:
  /// How far a particle has moved against the edge since the last exchange, at most.
  double travel() const;
  std::size_t count_late();
  bool is_due();
  const Array& boxes();
  EdgeSite site() const;
  void carry_out(Edge edge);
  void upload_families();
  /// Finds the fields that are carried besides the scheme's own, and makes the kernels for them.
  void fit_kernels();
  void publish(const Side& side);
  void follow(const Side& side, double span, bool settles);
  void inherit(const Side& side, bool settles);
  FieldArguments arguments_of_guards(const Side& side, bool settles);
  double sound_speed();

  const Zones& zones_;
  std::size_t level_;
  Side coarse_;
  Side fine_;
  /// As in an Edge. The device also has the family of each child's slot.
  std::vector<std::uint32_t> starts_{0};
  Array device_starts_;
  Array families_;
  /// As guards.cl fills them.
  Array parents_;
  Array children_;
  /// The zone, as of that travel.
  std::optional<Array> boxes_;
  double boxes_travel_ = 0;
  Kernel count_late_;
  std::vector<std::string> carried_;
  std::vector<std::string> argument_names_;
  std::optional<Kernel> publish_;
  std::optional<Kernel> inherit_;
  std::optional<Kernel> follow_;
  /// The definitions that the numbers were read from.
  std::pair<std::string, double> sound_speed_;
  double background_pressure_;

  /// At the last exchange: of the coarse level, the fine one and the zone.
  std::vector<double> last_travels_;
  std::int64_t last_step_ = 0;
};

}  // namespace sphagnum
