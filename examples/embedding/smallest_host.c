// Runs a scene into the folder `out`, and prints where the first particle of a group ends up.
#include <sphagnum/sphagnum.h>
#include <stdio.h>

int main(int count, char** arguments) {
  if (count != 3) {
    fputs("usage: smallest_host SCENE GROUP\n", stderr);
    return 2;
  }
  SphagnumSimulation* simulation = NULL;
  const int64_t id = 0;
  int64_t axes = 0;
  double position[3] = {0, 0, 0};
  int status = sphagnum_load_file(arguments[1], "{output_folder: out}", &simulation);
  if (!status) status = sphagnum_components(simulation, arguments[2], "position", &axes);
  if (!status) status = sphagnum_run(simulation);
  if (!status) status = sphagnum_read(simulation, arguments[2], "position", &id, 1, position, axes);
  if (!status) printf("%g %g %g\n", position[0], position[1], position[2]);
  if (status) fprintf(stderr, "%s\n", sphagnum_message());
  sphagnum_destroy(simulation);
  return status;
}
