// A first chess bot: it captures or promotes for the most material, and otherwise varies its moves.
#include <cctype>

#include "leitai/leitai.hpp"

using leitai::Json;

class MyBot : public leitai::Bot {
 public:
  Json on_tick(const Json& obs) override {
    const Json& legal = obs["legal"];
    const std::vector<int> squares = enemy_values(obs["fen"].text());
    std::string best = legal[obs["tick"].integer() * 7919 % legal.size()].text();
    for (const Json& move : legal) {
      if (gain(move.text(), squares) > gain(best, squares)) best = move.text();
    }
    return best;
  }

 private:
  static int value(char piece) {
    switch (std::tolower(piece)) {
      case 'p': return 1;
      case 'n': case 'b': return 3;
      case 'r': return 5;
      case 'q': return 9;
      default: return 0;
    }
  }

  // What there is to capture on each square, from a8 to h1. White's letters are capitals.
  static std::vector<int> enemy_values(const std::string& fen) {
    const std::size_t end = fen.find(' ');
    const bool is_white = fen[end + 1] == 'w';
    std::vector<int> squares;
    for (const char letter : fen.substr(0, end)) {
      if (std::isdigit(letter)) {
        squares.insert(squares.end(), letter - '0', 0);
      } else if (letter != '/') {
        squares.push_back((std::islower(letter) != 0) == is_white ? value(letter) : 0);
      }
    }
    return squares;
  }

  // A move is such as e2e4, or e7e8q.
  static int gain(const std::string& move, const std::vector<int>& squares) {
    return squares[8 * ('8' - move[3]) + move[2] - 'a'] + (move.size() == 5 ? value(move[4]) : 0);
  }
};

int main() {
  MyBot bot;
  leitai::play(bot);
}
