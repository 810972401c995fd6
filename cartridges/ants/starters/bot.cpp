// A first Ants bot: it gathers and explores, and attacks once it has a few ants.
#include <climits>
#include <set>

#include "leitai/leitai.hpp"

using leitai::Json;

constexpr std::size_t ARMY = 4;
constexpr int STALE_TICKS = 60;
constexpr struct {
  const char* name;
  int dr, dc;
} MOVES[] = {{"N", -1, 0}, {"E", 0, 1}, {"S", 1, 0}, {"W", 0, -1}};

// A cell is its place in row-major order.
class MyBot : public leitai::Bot {
 public:
  void on_start(const Json& start) override {
    rows = start["rows"].integer();
    cols = start["cols"].integer();
    fresh_until.assign(rows * cols, 0);
  }

  Json on_tick(const Json& obs) override {
    const long long tick = obs["tick"].integer();
    const std::vector<bool> is_seen = unpack(obs["vis"]["rle"]);
    std::vector<bool> blocked = unpack(obs["water"]["rle"]);
    std::vector<int> goals;
    for (const Json& food : obs["food"]) goals.push_back(cell_at(food));
    for (int cell = 0; cell < rows * cols; ++cell) {
      if (is_seen[cell]) {
        fresh_until[cell] = tick + STALE_TICKS;
        enemy_hills.erase(cell);
      } else if (!blocked[cell] && tick >= fresh_until[cell]) {
        goals.push_back(cell);
      }
    }
    for (const Json& hill : obs["hills"]) {
      if (hill[2].integer() != 0) enemy_hills.insert(cell_at(hill));
    }
    if (obs["mine"].size() < ARMY) {
      for (const Json& foe : obs["foes"]) {
        for (int i = 0; i < 25; ++i) blocked[step(cell_at(foe), i / 5 - 2, i % 5 - 2)] = true;
      }
    } else if (!enemy_hills.empty()) {
      goals.assign(enemy_hills.begin(), enemy_hills.end());
    }
    const std::vector<int> to_goal = distances(goals, blocked);

    // Two ants in one cell both die, and one that is sent into food stays where it is.
    for (const char* key : {"mine", "food"}) {
      for (const Json& place : obs[key]) blocked[cell_at(place)] = true;
    }
    Json action = Json::array();
    for (const Json& ant : obs["mine"]) action.add(advance(cell_at(ant), to_goal, blocked));
    return action;
  }

 private:
  int rows = 0, cols = 0;
  std::vector<long long> fresh_until;  // The tick until which a cell is not worth another look.
  std::set<int> enemy_hills;

  int cell_at(const Json& place) const { return place[0].integer() * cols + place[1].integer(); }

  int step(int cell, int dr, int dc) const {
    return (cell / cols + dr + rows) % rows * cols + (cell % cols + dc + cols) % cols;
  }

  static std::vector<bool> unpack(const Json& runs) {
    std::vector<bool> cells;
    for (std::size_t i = 0; i < runs.size(); i += 2) {
      cells.insert(cells.end(), runs[i + 1].integer(), runs[i].integer() == 1);
    }
    return cells;
  }

  std::vector<int> distances(std::vector<int> queue, const std::vector<bool>& blocked) const {
    std::vector<int> steps(blocked.size(), INT_MAX);
    for (const int cell : queue) steps[cell] = 0;
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const auto& move : MOVES) {
        const int next = step(queue[i], move.dr, move.dc);
        if (!blocked[next] && steps[next] == INT_MAX) {
          steps[next] = steps[queue[i]] + 1;
          queue.push_back(next);
        }
      }
    }
    return steps;
  }

  const char* advance(int ant, const std::vector<int>& to_goal, std::vector<bool>& blocked) const {
    for (const auto& move : MOVES) {
      const int next = step(ant, move.dr, move.dc);
      if (!blocked[next] && to_goal[next] < to_goal[ant]) {
        blocked[ant] = false;
        blocked[next] = true;
        return move.name;
      }
    }
    return "-";
  }
};

int main() {
  MyBot bot;
  leitai::play(bot);
}
