#pragma once
// What a scheme's C++ needs to fit its files to a scene. Internal to the library.
#include <sphagnum/program_scheme.hpp>

namespace sphagnum {

/// Gives a scheme a second form, for the scenes that need it: a file that extends it. A user's file that
/// extends the scheme gets a second form too. `others` are the files that it names.
void add_variant(StageType& scheme, Source file, std::vector<Source> others);
/// It lasts as long as the context.
const SchemeRecipe& variant_of(const Context& context, const SchemeRecipe& recipe);

/// The scheme with a file that extends it, and whose `step` has the scheme's own within it: the item
/// `inner_start` stands for all before the last `rates`, and `inner_end` for the rest. It lasts as long as
/// the context.
const SchemeRecipe& wrapped_in(const Context& context, const SchemeRecipe& recipe, Source file,
                               std::vector<Source> others);
/// Sets a variable of the scheme's, which is declared if it is new.
void set_scheme_variable(const Context& context, const std::string& name, std::span<const double> numbers);

/// Has all pairs of all terms seen through the functions of a term file, such as plate_sight.yaml.
void give_sight(const Context& context, Source file);

/// These are known before any stage is made: whether the scene lists a stage, and the keys of each shape of a
/// name that fills a group.
bool lists_stage(const Context& context, const std::string& name);
std::vector<const Options*> shapes_listed(const Context& context, const std::string& name);

/// Gives a group the functions of a term file, in place of its material's of those names.
void give_functions(const Context& context, const Group& group, Source file);
/// The name of the file from which a group has a function.
std::string giver_of_function(const Context& context, const Group& group, const std::string& function);

}  // namespace sphagnum
