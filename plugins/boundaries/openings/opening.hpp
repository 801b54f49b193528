#pragma once
#include "condition.hpp"
#include "face.hpp"

namespace sphagnum {

/// An inlet or an outlet, with buffer particles beyond it (Tafuni et al. 2018). After most of a spacing of
/// travel, the particles that have crossed its face change sides, and the buffers are filled up from behind.
class Opening : public OpenBoundary {
 public:
  /// `stage` is "inlet" or "outlet".
  Opening(Context& context, const Options& options, const std::string& stage);

  void prepare() override;
  void place() override;
  void review() override;
  void exchange() override;
  bool covers(const Vector& position) const override;
  double expected_speed() const override;
  void start() override;
  void run() override;
  void keep(const State& state) override;

 private:
  /// The hindmost particle of a column, after which new ones follow. By default there is none.
  struct Hindmost {
    std::size_t buffer = 0;
    std::optional<double> ahead;
    Vector velocity{};
  };
  struct Tally {
    double mass = 0;
    double count = 0;

    void add(const Group& group, const Array& indices);
  };

  void refuse_tight_domain() const;
  /// Collective.
  bool is_touched_by(const Group& group) const;
  /// A gas that touches the opening at the start lies beyond it too, above any level.
  void find_atmosphere();
  /// The particles a second that the given `velocity` brings in, or takes out if negative.
  double inflow(double time) const;
  bool is_due() const;
  void warn_of_bodies();
  /// Hands the buffer the fluid that has left.
  void absorb(Buffer& buffer);
  /// Hands the fluid what has entered, drops what is too far out, and notes the hindmost of the rest.
  void release(std::size_t buffer, std::vector<Hindmost>& hindmost);
  void note_hindmost(std::size_t buffer, const Vector& local, const Vector& velocity,
                     std::vector<Hindmost>& hindmost) const;
  std::vector<Hindmost> of_all_ranks(std::vector<Hindmost> hindmost) const;
  void fill_up(const std::vector<Hindmost>& hindmost);

  Context& context_;
  const Options& options_;
  std::string file_;
  Layers layers_;
  /// That of the fluid which it supplies comes first.
  std::vector<Buffer*> buffers_;
  Face face_;
  Condition condition_;
  /// Those of the face's columns that are open, and where each meets it.
  std::vector<std::size_t> columns_;
  std::vector<Vector> mouths_;
  Tally in_;
  Tally out_;
  /// At the last exchange: the step, and for each buffer the travel of its fluid and its own.
  std::optional<std::int64_t> last_step_;
  std::vector<std::pair<double, double>> travels_;
  bool has_met_body_ = false;
  std::optional<Table> table_;
};

}  // namespace sphagnum
