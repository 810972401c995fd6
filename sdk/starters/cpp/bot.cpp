// A bot that does nothing yet. The game's page describes its view and its actions.
#include "leitai/leitai.hpp"

using leitai::Json;

class MyBot : public leitai::Bot {
 public:
  Json on_tick(const Json& obs) override {
    std::cerr << obs.dump() << '\n';
    return {};
  }
};

int main() {
  MyBot bot;
  leitai::play(bot);
}
