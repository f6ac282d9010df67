#include "pass/describe/Equations.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace mprof {

void addTo(BlockSum &Sum, const BlockSum &Added, double Factor) {
  constexpr double Negligible = 1e-3;
  for (auto [Block, Weight] : Added) {
    auto *At = partition_point(Sum, [Wanted = Block](auto &Term) { return Term.first < Wanted; });
    if (At == Sum.end() || At->first != Block)
      At = Sum.insert(At, {Block, 0});
    At->second += Factor * Weight;
    if (std::abs(At->second) < Negligible)
      Sum.erase(At);
  }
}

void Equations::add(uint32_t Whole, Unknowns Parts) {
  if (Parts.empty())
    return;
  uint32_t Index = Sums.size(), Open = !Values[Whole];
  Uses[Whole].push_back(Index);
  for (uint32_t Part : Parts) {
    Uses[Part].push_back(Index);
    Open += !Values[Part];
  }
  Sums.push_back({Whole, std::move(Parts), Open});
  schedule(Index);
}

void Equations::set(uint32_t Unknown, BlockSum Value) {
  if (Values[Unknown])
    return;
  Values[Unknown] = std::move(Value);
  for (uint32_t Index : Uses[Unknown]) {
    Sums[Index].Open--;
    schedule(Index);
  }
}

void Equations::solve() {
  while (!Ready.empty()) {
    const Sum &Next = Sums[Ready.top().second];
    Ready.pop();
    if (Next.Open == 1)
      solve(Next);
  }
}

// Differences come last, and the longest last of all: they take cost away from other blocks, which
// may not have so much.
void Equations::schedule(uint32_t Index) {
  const Sum &Each = Sums[Index];
  if (Each.Open == 1)
    Ready.push({Values[Each.Whole] ? Each.Parts.size() - 1 : 0, Index});
}

void Equations::solve(const Sum &Each) {
  BlockSum Value = Values[Each.Whole].value_or(BlockSum());
  uint32_t Wanted = Each.Whole;
  for (uint32_t Part : Each.Parts) {
    if (const std::optional<BlockSum> &Known = Values[Part])
      addTo(Value, *Known, Values[Each.Whole] ? -1 : 1);
    else
      Wanted = Part;
  }
  set(Wanted, std::move(Value));
}

} // namespace mprof
