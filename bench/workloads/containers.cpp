// Sorting, a balanced tree and a hash table from the C++ library: branchy code and pointer chasing.
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <unordered_map>
#include <vector>

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
  std::mt19937 random(7);
  unsigned long total = 0;
  for (int r = 0; r < rounds; r++) {
    std::vector<unsigned> keys(600000);
    for (unsigned &key : keys)
      key = random();
    std::map<unsigned, int> tree;
    std::unordered_map<unsigned, int> table;
    for (unsigned key : keys) {
      tree[key % 4099]++;
      table[key % 100003]++;
    }
    std::sort(keys.begin(), keys.end());
    total += keys[keys.size() / 2] + tree.size() + table.size();
  }
  std::printf("%lu\n", total);
  return 0;
}
