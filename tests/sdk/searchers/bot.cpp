// Its moves depend on the clock, on random numbers and on a hash table's order.
#include <chrono>
#include <ctime>
#include <random>
#include <unordered_map>

#include "leitai/leitai.hpp"

using leitai::Json;

struct Searcher : leitai::Bot {
  std::mt19937 random{std::random_device()()};

  Json on_tick(const Json& obs) override {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(3);
    std::unordered_map<unsigned, unsigned> visits;
    while (std::chrono::steady_clock::now() < deadline) ++visits[random() % 1000];
    unsigned hash = std::clock();
    for (const auto& [key, count] : visits) hash = hash * 31 + key * count;
    notes = static_cast<long long>(hash);
    return Json::array(std::vector<Json>(obs["mine"].size(), std::string(1, "NESW"[hash % 4])));
  }
};

int main() {
  Searcher bot;
  leitai::play(bot);
}
