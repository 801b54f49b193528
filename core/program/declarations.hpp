#pragma once
// The keys that term files and scheme files share: `parameters`, `fields`, `functions` and `globals`.
#include <sphagnum/term.hpp>

namespace sphagnum {

std::vector<Parameter> declaration_keys();

/// Gives a term the fields, functions and globals of a file, and returns the file's parameters. `more_keys`
/// are what a parameter may have there beside the usual.
std::vector<Parameter> read_declarations(const Options& file, Term& term,
                                         const std::vector<Parameter>& more_keys = {});

/// The value that a stage was given for a parameter of numbers.
Term::Value value_of(const Options& options, const Parameter& parameter);

/// `name` and `every`, with which a stage writes its globals to a table.
std::vector<Parameter> table_parameters(const std::string& default_name);
/// Refuses a file's own parameters of those names.
void refuse_table_keys(const std::vector<Parameter>& parameters, const Location& where);

}  // namespace sphagnum
