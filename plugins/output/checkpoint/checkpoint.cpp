#include "built_in_plugins.hpp"
#include "snapshot_file.hpp"

namespace sphagnum {

void add_checkpoint(Registry& registry) {
  registry.write_snapshot = write_snapshot_file;
  registry.read_snapshot = read_snapshot_file;
  // It only keeps the time: a checkpoint must wait until all other stages of its step have run.
  registry.add(StageType{.name = "checkpoint",
                         .doc = "Saves the whole state in the folder `checkpoints`, for `--resume`. The last "
                                "two are kept. It never changes the run.",
                         .parameters = {every_parameter()},
                         .make =
                             [](Context&, const Options&) {
                               auto stage = std::make_unique<Stage>();
                               stage->asks_for_checkpoint = true;
                               return stage;
                             },
                         .phase = Phase::output,
                         .runs_split = true});
}

}  // namespace sphagnum
