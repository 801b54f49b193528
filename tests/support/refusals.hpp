#pragma once
// For tests of bad input, whose text has a `§` before the character that the error must point at.
#include <algorithm>

#include "scenes.hpp"

/// Takes the mark out of `text`, and returns its place as `FILE:LINE:COLUMN: `; nothing if there is none.
inline std::string take_mark(std::string& text, const std::string& file) {
  const std::string_view mark = "§";
  const std::size_t at = text.find(mark);
  if (at == std::string::npos) return {};
  text.erase(at, mark.size());
  const std::string_view before(text.data(), at);
  const auto column = std::ranges::count_if(before.substr(before.rfind('\n') + 1), [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
  });
  return file + ":" + std::to_string(std::ranges::count(before, '\n') + 1) + ":" +
         std::to_string(column + 1) + ": ";
}

/// `work` must throw an InputError that starts with `place` and says `cause`.
inline void check_input_error(const std::function<void()>& work, const std::string& place,
                              const std::string& cause) {
  std::string message = "no error";
  try {
    work();
  } catch (const sphagnum::InputError& error) {
    message = error.what();
  }
  CAPTURE(message);
  REQUIRE(!place.empty());
  CHECK(message.substr(0, place.size()) == place);
  CHECK_THAT(message, says(cause));
}

/// Loading must fail at the mark, which is in the scene or in one of the term files.
inline void check_refusal(std::string scene, std::vector<std::string> terms, const std::string& cause) {
  CAPTURE(scene, terms);
  std::string place = take_mark(scene, "scene.yaml");
  for (std::size_t k = 0; k < terms.size(); ++k)
    place += take_mark(terms[k], "term" + std::to_string(k) + ".yaml");
  check_input_error([&] { load_scene(scene, terms); }, place, cause);
}
