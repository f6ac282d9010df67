// Addresses as linear functions of one loop's iteration, and in which iterations two of them meet.
//
// Scalar evolution will not do here. It sees neither into callees nor through the loads with which
// unoptimised code fetches the same pointer for each access.
#ifndef MEMPROF_PASS_LOOPS_ADDRESSES_H
#define MEMPROF_PASS_LOOPS_ADDRESSES_H

#include "pass/loops/LoopAccesses.h"
#include "pass/loops/LoopControl.h"

#include <map>

namespace mprof {

// Constant + Step * iteration + the sum of the terms, each times its factor. A term is a number
// for an expression that is not linear; equal expressions have equal numbers.
struct Linear {
  void add(const Linear &Other, int64_t Factor);
  bool isFixed() const { return !Step && !Varies; }

  int64_t Constant = 0, Step = 0;
  std::map<unsigned, int64_t> Terms;
  bool Varies = false; // a term may change while the loop runs
};

struct Address {
  bool isFixed() const { return !BaseVaries && Offset.isFixed(); }

  unsigned Base = 0; // a term
  bool BaseVaries = false;
  Linear Offset;                        // in bytes
  std::map<int64_t, Linear> Subscripts; // by the size of what they select
};

// When two accesses with one base touch the same bytes.
struct Meeting {
  enum Kind {
    NeverAcross, // at most within one iteration
    Always,      // they are to one fixed address
    AtDistance,  // the second goes where the first went, `Distance` iterations later
    Unknown,
  } How;
  int64_t Distance = 0;
};

Meeting meetingOf(const Address &First, uint64_t FirstSize, const Address &Second,
                  uint64_t SecondSize);

class AddressAnalysis {
public:
  AddressAnalysis(const llvm::Loop &L, const LoopControl &Control, const LoopAccesses &Accesses);

  const Address &addressOf(PathValue Pointer, unsigned Depth = 0);
  // A number that only equal addresses share.
  unsigned numberOf(const Address &Of);

private:
  Address computeAddress(PathValue Pointer, unsigned Depth);
  const Linear &valueOf(PathValue Integer, unsigned Depth);
  Linear computeValue(PathValue Integer, unsigned Depth);
  std::pair<unsigned, bool> termOf(PathValue V, unsigned Depth);
  std::optional<std::pair<PathValue, int64_t>> asInduction(PathValue V) const;
  bool mayChange(const llvm::LoadInst &Load, const CallPath *Path) const;
  unsigned numberOf(const Linear &Of);
  unsigned numberOfWords(std::vector<uint64_t> Words);

  const llvm::Loop &L;
  const LoopControl &Control;
  const LoopAccesses &Accesses;
  std::map<PathValue, Address> Addresses;
  std::map<PathValue, Linear> Values;
  std::map<std::vector<uint64_t>, unsigned> Numbers;
};

} // namespace mprof

#endif
