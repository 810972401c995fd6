#include "leitai/leitai.hpp"

using leitai::Json;

struct North : leitai::Bot {
  void on_start(const Json& start) override {
    std::cerr << "start " << start["game"].text() << ' ' << start["me"].integer() << ' '
              << start["players"].number() << ' ' << start["maxTurns"].dump() << '\n';
  }

  Json on_tick(const Json& obs) override {
    notes = obs["tick"];
    Json moves = Json::array();
    for (const Json& ant : obs["mine"]) {
      if (ant.size() == 2 && obs["deadlineMs"].integer() > 0) moves.add("N");
    }
    return moves;
  }

  void on_end(const Json& end) override {
    std::cerr << "end " << end["ranks"][0].integer() << ' ' << end["scores"][0].integer() << ' '
              << end["reason"].text() << '\n';
  }
};

int main() {
  North bot;
  leitai::play(bot);
}
