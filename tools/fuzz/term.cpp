#include "fuzz.hpp"
#include "program/term_file.hpp"

void read_input(sphagnum::Source file) {
  using namespace sphagnum;
  const TermFile term(file);
  // Defaults are checked only where a scene uses the term.
  const Setting use{.text = {.where = {std::string(file.name)}}};
  const Options options(use, term.stage_parameters(), {}, "the stage");
}
