// Sphagnum for C99, and for whatever can call C. The functions do what those of the same name in
// simulation.hpp do. Texts are UTF-8, and need last only for the call.
#ifndef SPHAGNUM_SPHAGNUM_H
#define SPHAGNUM_SPHAGNUM_H
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// It belongs to one thread at a time, except for `sphagnum_cancel`.
typedef struct SphagnumSimulation SphagnumSimulation;
typedef struct SphagnumSnapshot SphagnumSnapshot;

/// What every function of the type `int` returns.
enum {
  SPHAGNUM_OK = 0,
  /// The run or the device failed.
  SPHAGNUM_FAILED = 1,
  /// The scene or an argument is wrong. Nothing has changed.
  SPHAGNUM_BAD_INPUT = 2,
  /// These two are no errors.
  SPHAGNUM_CANCELLED = 3,
  SPHAGNUM_AT_END = 4
};

/// A solid's place and motion. In 2-D it moves along x and y, and turns about z.
typedef struct {
  /// The point that it turns about: where that was in the group's shapes, and where it is now.
  double pivot[3];
  double center[3];
  /// Row by row, from the shapes to now.
  double rotation[9];
  double velocity[3];
  double acceleration[3];
  double angular_velocity[3];
  double angular_acceleration[3];
} SphagnumPose;

/// The torque is about `center`.
typedef struct {
  double force[3];
  double torque[3];
  double center[3];
} SphagnumLoad;

const char* sphagnum_version(void);
/// Why this thread's last call that failed did so. It lasts until the next one fails.
const char* sphagnum_message(void);

/// `options` is null, or YAML such as "{output_folder: out, parameters: {across: 60}}". Its keys are
/// `parameters`, `device`, `output_folder`, `overwrite`, `resume`, `checkpoint` and `accept_changes`. After
/// an error, `*simulation` is null.
int sphagnum_load_file(const char* path, const char* options, SphagnumSimulation** simulation);
/// Errors blame `name`, and paths in the scene are relative to it.
int sphagnum_load_text(const char* name, const char* text, const char* options,
                       SphagnumSimulation** simulation);
/// Null does no harm.
void sphagnum_destroy(SphagnumSimulation* simulation);
/// Sets the function that receives notices and warnings. It first gets those from before.
int sphagnum_on_log(SphagnumSimulation* simulation, void (*log)(int is_warning, const char* text, void* data),
                    void* data);

int sphagnum_start(SphagnumSimulation* simulation);
/// It gives SPHAGNUM_AT_END or SPHAGNUM_CANCELLED in place of a step.
int sphagnum_step(SphagnumSimulation* simulation);
/// These two may give SPHAGNUM_CANCELLED.
int sphagnum_advance_to(SphagnumSimulation* simulation, double time);
int sphagnum_run(SphagnumSimulation* simulation);
int sphagnum_finish(SphagnumSimulation* simulation);
/// Any thread, and a signal handler, may call it.
void sphagnum_cancel(SphagnumSimulation* simulation);
int sphagnum_on_step(SphagnumSimulation* simulation,
                     void (*callback)(SphagnumSimulation* simulation, void* data), void* data);

int sphagnum_time(SphagnumSimulation* simulation, double* time);
int sphagnum_steps(SphagnumSimulation* simulation, int64_t* steps);
int sphagnum_time_step(SphagnumSimulation* simulation, double* time_step);

int sphagnum_count(SphagnumSimulation* simulation, const char* group, int64_t* count);
/// `count` must be the group's.
int sphagnum_ids(SphagnumSimulation* simulation, const char* group, int64_t* ids, int64_t count);
int sphagnum_components(SphagnumSimulation* simulation, const char* group, const char* field,
                        int64_t* components);
/// If `ids` is null, it stands for all in ascending order, and `id_count` is passed over. `value_count` must
/// be their number times the field's components.
int sphagnum_read(SphagnumSimulation* simulation, const char* group, const char* field, const int64_t* ids,
                  int64_t id_count, double* values, int64_t value_count);
/// The same, but one row may stand for all.
int sphagnum_write(SphagnumSimulation* simulation, const char* group, const char* field, const int64_t* ids,
                   int64_t id_count, const double* values, int64_t value_count);
/// `positions` has `count` rows. Unless `ids` is null, it receives `count` new ones.
int sphagnum_add_particles(SphagnumSimulation* simulation, const char* group, const double* positions,
                           int64_t count, int64_t* ids);
int sphagnum_remove_particles(SphagnumSimulation* simulation, const char* group, const int64_t* ids,
                              int64_t count);

/// A parameter of a stage. `count` must be the number of its components.
int sphagnum_parameter(SphagnumSimulation* simulation, const char* stage, const char* name, double* numbers,
                       int64_t count);
int sphagnum_set_parameter(SphagnumSimulation* simulation, const char* stage, const char* name,
                           const double* numbers, int64_t count);

int sphagnum_pose(SphagnumSimulation* simulation, const char* solid, SphagnumPose* pose);
int sphagnum_set_motion(SphagnumSimulation* simulation, const char* solid, const SphagnumPose* pose);
int sphagnum_force(SphagnumSimulation* simulation, const char* solid, SphagnumLoad* load);

/// One column of the table's latest row. The column `time` tells when that was measured.
int sphagnum_latest_row(SphagnumSimulation* simulation, const char* table, const char* column, double* value);

/// A snapshot outlives its simulation.
int sphagnum_snapshot(SphagnumSimulation* simulation, SphagnumSnapshot** snapshot);
int sphagnum_restore(SphagnumSimulation* simulation, const SphagnumSnapshot* snapshot);
void sphagnum_destroy_snapshot(SphagnumSnapshot* snapshot);
int sphagnum_checkpoint(SphagnumSimulation* simulation);

#ifdef __cplusplus
}
#endif
#endif
