// The page's worker calls the engine through this class.

#include <emscripten/bind.h>

#include "app/page/session.hpp"

EMSCRIPTEN_BINDINGS(gridscope) {
  using gridscope::page::Session;
  const auto open = [](std::string bundle) {
    return std::make_unique<Session>(gridscope::page::unarchived_bundle(std::move(bundle)));
  };
  emscripten::class_<Session>("Session").constructor(+open).function("answer", &Session::answer);
}
