// Equations that each say that some counts add up to another. A count is known as a sum of the
// counts of blocks, and an equation is solved once it has only one unknown left.
#ifndef MEMPROF_PASS_DESCRIBE_EQUATIONS_H
#define MEMPROF_PASS_DESCRIBE_EQUATIONS_H

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <queue>
#include <vector>

namespace mprof {

// A sum of the counts of blocks, each times a weight, in order of block.
using BlockSum = llvm::SmallVector<std::pair<uint32_t, double>, 1>;

void addTo(BlockSum &Sum, const BlockSum &Added, double Factor);

class Equations {
public:
  using Unknowns = llvm::SmallVector<uint32_t, 2>;

  explicit Equations(size_t Count) : Values(Count), Uses(Count) {}

  const std::optional<BlockSum> &operator[](uint32_t Unknown) const { return Values[Unknown]; }

  // Says that the parts add up to the whole.
  void add(uint32_t Whole, Unknowns Parts);
  // Does nothing if it has a value already.
  void set(uint32_t Unknown, BlockSum Value);
  // Finds every value that follows from those so far.
  void solve();

private:
  struct Sum {
    uint32_t Whole;
    Unknowns Parts;
    uint32_t Open; // how many of those have no value
  };

  void schedule(uint32_t Index);
  void solve(const Sum &Each);

  std::vector<std::optional<BlockSum>> Values;
  std::vector<Unknowns> Uses; // by unknown, the sums that it is in
  std::vector<Sum> Sums;
  using Turn = std::pair<size_t, uint32_t>; // how many terms it subtracts, and the sum
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> Ready;
};

} // namespace mprof

#endif
