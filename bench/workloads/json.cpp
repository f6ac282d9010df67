// Building, printing and parsing JSON (Debian: nlohmann-json3-dev): small objects, many
// allocations.
#include <cstdio>
#include <nlohmann/json.hpp>

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
  nlohmann::json rows = nlohmann::json::array();
  for (int i = 0; i < 20000; i++)
    rows.push_back({{"id", i},
                    {"name", "row " + std::to_string(i * 7919 % 10007)},
                    {"values", {i * 0.5, i % 13, true}}});
  size_t total = 0;
  for (int r = 0; r < 2 * rounds; r++) {
    std::string text = rows.dump();
    total += text.size() + nlohmann::json::parse(text).size();
  }
  std::printf("%zu\n", total);
  return 0;
}
