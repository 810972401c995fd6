// A first Skirmish bot: it mines, builds a barracks, and sends its fighters at the enemy.
#include <algorithm>
#include <cmath>

#include "leitai/leitai.hpp"

using leitai::Json;

constexpr struct Codes {
  const char *worker, *fighter, *barracks, *farm;
} HUMAN = {"hpea", "hfoo", "hbar", "hhou"}, ORC = {"opeo", "ogru", "obar", "otrb"};
constexpr std::size_t ARMY = 5;
constexpr int ENOUGH_GOLD = 200, ENOUGH_FOOD = 30, SITE_DISTANCE = 768;

Json of_type(const Json& units, const char* code) {
  Json found = Json::array();
  for (const Json& unit : units) {
    if (unit["type"].text() == code) found.add(unit);
  }
  return found;
}

Json nearest(const Json& units, const Json& to) {
  const auto away = [&](const Json& at) {
    return std::hypot(at["x"].number() - to["x"].number(), at["y"].number() - to["y"].number());
  };
  const auto is_nearer = [&](const Json& a, const Json& b) { return away(a) < away(b); };
  return *std::min_element(units.begin(), units.end(), is_nearer);
}

class MyBot : public leitai::Bot {
 public:
  Json on_tick(const Json& obs) override {
    if (!obs["starts"].is_null()) starts = obs["starts"];
    const long long me = obs["me"].integer(), tick = obs["tick"].integer();
    const Json& home = starts[me];
    const Codes& codes = obs["race"].text() == "orc" ? ORC : HUMAN;
    const Json workers = of_type(obs["units"], codes.worker);
    const Json army = of_type(obs["units"], codes.fighter);
    const Json barracks = of_type(obs["units"], codes.barracks)[0];
    Json orders = Json::array();
    const auto order = [&](const char* command, const Json& unit, Json::Members fields) {
      fields.insert(fields.begin(), {{"do", command}, {"unit", unit["id"]}});
      orders.add(Json::object(fields));
    };

    bool is_building = false;
    for (const Json& worker : workers) {
      if (worker["order"].is_null()) {
        order("gather", worker, {{"target", nearest(of_type(obs["neutrals"], "ngol"), home)["id"]}});
      } else if (worker["order"]["do"].text() != "gather") {
        is_building = true;
      }
    }

    const long long food_used = obs["res"]["food"][0].integer();
    const long long food_max = obs["res"]["food"][1].integer();
    const bool is_hungry = food_used + 3 > food_max && food_max < ENOUGH_FOOD;
    const bool is_rich = obs["res"]["gold"].integer() >= ENOUGH_GOLD;
    if (is_rich && !barracks.is_null() && !is_hungry) {
      if (barracks["queue"].is_null()) order("train", barracks, {{"code", codes.fighter}});
    } else if (is_rich && !workers[0]["order"].is_null() && !is_building) {
      // A blocked site costs nothing, so each tick tries another round the hall.
      const long long x = home["x"].integer() + SITE_DISTANCE * (tick % 3 - 1);
      const long long y = home["y"].integer() + SITE_DISTANCE * (tick / 3 % 3 - 1);
      const char* code = barracks.is_null() ? codes.barracks : codes.farm;
      order("build", workers[0], {{"code", code}, {"x", x}, {"y", y}});
    }

    for (const Json& unit : army) {
      if (army.size() < ARMY || !unit["order"].is_null()) continue;
      const Json& foes = obs["visibleEnemies"];
      const Json goal = foes.size() > 0 ? nearest(foes, unit) : starts[(me + 1) % starts.size()];
      order("attack", unit, {{"x", goal["x"]}, {"y", goal["y"]}});
    }
    return orders;
  }

 private:
  Json starts;  // In the first view only.
};

int main() {
  MyBot bot;
  leitai::play(bot);
}
