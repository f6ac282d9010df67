// The instruction sequences that instrumented code runs.
//
// Each is one piece of inline assembly whose rare path lies in another section and keeps all but
// two registers. So a probe adds no basic block and no call for the back end to work around, which
// keeps both the program and its compilation fast, at -O0 too.
#ifndef MEMPROF_PASS_X86_PROBES_H
#define MEMPROF_PASS_X86_PROBES_H

#include "pass/plan/Plan.h"
#include "pass/x86/RarePath.h"

#include "llvm/IR/IRBuilder.h"

namespace mprof::x86 {

// Emits one function's probes wherever Builder points. Addresses are passed as 64-bit integers.
class Probes {
public:
  // Emits the function's entry.
  Probes(const Plan &P, llvm::IRBuilder<> &Builder, llvm::Constant *Descriptor,
         llvm::Constant *Link);

  void block(uint32_t Index, bool LoadsClock);
  // `LaterStamps` counts the times that its block's later accesses need, to be told from its own.
  void access(uint32_t Site, uint32_t LaterStamps);
  // The probe of a site that has no inline test.
  void site(uint32_t Site, llvm::Value *Address, llvm::Value *Size);
  void hook(mprof_hook Hook, llvm::Value *Word, llvm::Value *Address);
  void release(mprof_release Kind);
  void sync(mprof_sync Kind, llvm::Value *Argument);
  void callLibraryHook(uint32_t Site, llvm::Value *Call);
  void tick(llvm::Value *Ticks);

  void enterLoop(uint32_t Index);
  // Counts down to the next sample of the nest that a loop begins, and tells whether that is now.
  llvm::Value *isNestDue(uint32_t Index);
  void addTrips(uint32_t Index, llvm::Value *Trips);
  void leaveLoop(uint32_t Index, bool MayBeOutside);

  void beginUnprobedLoop(llvm::Value *Streams);
  llvm::Value *frame() { return get(Frame); }
  llvm::Value *clock() { return get(Clock); }

  // The function's frame in the simulated stack. Catching takes back what its callees left there.
  void pushFrame();
  void catchInFrame();
  void popFrame(uint32_t Block);

  void beginTiming(uint32_t Call);
  void endTiming(uint32_t Call);

  void saveClock();
  void loadClock();
  void beforeCall(uint32_t Index);
  void afterApiCall();
  void beforeReturn();

  // Moves the probes' variables into registers.
  void finish();

  // The size of the cells to which a frame pointer points.
  static uint64_t frameSize(const Plan &P);

private:
  void touchFrame(bool IsStore, int64_t Ticks);
  bool callsAndGoesOn() const;
  // Ends a probe with its rare path. `Arguments` loads the hook's word and address.
  std::string callHook(mprof_hook Hook, const std::string &Arguments) const;
  // Emits a probe that may call a hook. Its own inputs are numbered from $0.
  llvm::CallInst *emitProbe(const std::string &Code, llvm::StringRef Constraints = "",
                            llvm::ArrayRef<llvm::Value *> Inputs = {});
  void hookIfWanted(uint64_t Flag, mprof_hook Hook, llvm::Value *Word, llvm::Value *Address);
  llvm::AllocaInst *variable(llvm::Value *Initial);
  llvm::Value *get(llvm::AllocaInst *Variable);
  llvm::Value *load(llvm::Value *Base, uint64_t Offset);
  void store(llvm::Value *Stored, llvm::Value *Base, uint64_t Offset);

  const Plan &P;
  llvm::IRBuilder<> &Builder;
  RarePaths Rare;
  llvm::AllocaInst *Thread, *Home, *Frame, *Clock;
  llvm::Value *CallersStack = nullptr;
  std::vector<llvm::AllocaInst *> Trips; // trips + 1 inside a loop, and 0 outside
  std::vector<llvm::AllocaInst *> Variables;
};

} // namespace mprof::x86

#endif
