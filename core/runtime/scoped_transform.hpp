#pragma once
#include "compiler/transform.hpp"

namespace sphagnum {

/// Gives a model one more transform for as long as it lives, as a replay does.
template <class Made>
class ScopedTransform {
 public:
  template <class... Arguments>
  explicit ScopedTransform(Model& model, const Arguments&... arguments)
      : model_(model), made_(std::make_shared<Made>(model, arguments...)) {
    model.transforms.push_back(made_);
    ++model.revision;
  }
  ScopedTransform(const ScopedTransform&) = delete;
  ScopedTransform& operator=(const ScopedTransform&) = delete;
  ~ScopedTransform() {
    model_.transforms.pop_back();
    ++model_.revision;
  }

  Made* operator->() const { return made_.get(); }
  Made& operator*() const { return *made_; }

 private:
  Model& model_;
  std::shared_ptr<Made> made_;
};

}  // namespace sphagnum
