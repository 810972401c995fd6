// The bot of search.py, in C++. It takes the place of a starter's bot.cpp.
#include <algorithm>
#include <cstdlib>

#include "leitai/leitai.hpp"

using leitai::Json;

constexpr int SIDE = 64, CELLS = SIDE * SIDE;

class Search : public leitai::Bot {
 public:
  explicit Search(int searches) : searches_(searches) {
    for (int cell = 0; cell < CELLS; ++cell) walls_[cell] = (cell * cell / 7 + cell) % 5 == 0;
  }

  Json on_tick(const Json& obs) override {
    const long long tick = obs["tick"].integer();
    long long checksum = 0;
    for (int each = 0; each < searches_; ++each) checksum += search((tick * 131 + each * 17) % CELLS);
    notes = Json::object({{"note", std::to_string(checksum)}});
    return {};
  }

 private:
  int searches_;
  bool walls_[CELLS];

  int search(int start) const {
    int distances[CELLS], queue[CELLS];
    std::fill_n(distances, CELLS, -1);
    distances[start] = 0;
    queue[0] = start;
    int total = 0;
    for (int head = 0, tail = 1; head < tail; ++head) {
      const int cell = queue[head], row = cell - cell % SIDE, distance = distances[cell];
      total += distance;
      for (const int near : {(cell + SIDE) % CELLS, (cell + CELLS - SIDE) % CELLS,
                             row + (cell + 1) % SIDE, row + (cell + SIDE - 1) % SIDE}) {
        if (distances[near] < 0 && !walls_[near]) {
          distances[near] = distance + 1;
          queue[tail++] = near;
        }
      }
    }
    return total;
  }
};

int main(int count, char** arguments) {
  if (count < 2) {
    std::cerr << "Give the number of searches for each tick.\n";
    return 2;
  }
  Search bot(std::atoi(arguments[1]));
  leitai::play(bot);
}
