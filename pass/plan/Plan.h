// What to instrument in one function, and the tables that describe it. The pass first surveys the
// code as the compiler made it, then describes what it found, and only then rewrites.
#ifndef MEMPROF_PASS_PLAN_PLAN_H
#define MEMPROF_PASS_PLAN_PLAN_H

#include "memprof/contract.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

#include <string>
#include <vector>

namespace llvm {
class BasicBlock;
class CallBase;
class Constant;
class DIFile;
class DILocation;
class Instruction;
class Loop;
class Value;
} // namespace llvm

namespace mprof {

// A module's strings, each stored once.
class StringTable {
public:
  mprof_string add(llvm::StringRef String);
  mprof_string addSymbol(llvm::StringRef Symbol); // demangled, unless it has been given a name
  void nameSymbol(llvm::StringRef Symbol, llvm::StringRef Name) { Demangled[Symbol] = add(Name); }
  mprof_string addFile(const llvm::DIFile *File);
  llvm::StringRef bytes() const { return Bytes; }

private:
  std::string Bytes = std::string(1, '\0');
  llvm::StringMap<mprof_string> Offsets, Demangled;
  llvm::DenseMap<const llvm::DIFile *, mprof_string> Paths;
};

// How a site finds its addresses.
enum class Shape {
  Plain,      // Row.size bytes at Pointer
  Range,      // Length bytes at Pointer
  Masked,     // the active lanes of consecutive elements
  Gathered,   // the active lanes of a vector of pointers
  Indexed,    // the active lanes of Pointer + Indices * Scale
  Compressed, // as many consecutive elements as there are active lanes
  Library,    // whatever the runtime's model of the call says
};

struct Site {
  mprof_site Row;
  Shape How;
  llvm::Instruction *At;          // the probe goes just before this
  llvm::Value *Pointer = nullptr; // of a stack allocation: the alloca or byval argument
  llvm::Value *Length = nullptr;
  llvm::Value *Mask = nullptr;
  llvm::Value *Indices = nullptr;
  unsigned Scale = 0, Lanes = 0;
};

struct Block {
  mprof_block Row;
  llvm::Instruction *First, *Last;
  bool Polls; // checks the thread's deadline
};

struct Call {
  mprof_call Row;
  llvm::CallBase *At;
  uint32_t FirstSite; // if it is a library call
  bool HookBefore, HookAfter;
  bool IsTail, IsApi;
};

struct Hint {
  mprof_hint Row;
  llvm::Instruction *At; // the probe goes just after this
  llvm::Value *Pointer;
  uint64_t Offset;
};

struct Loop {
  mprof_loop Row;
  llvm::Loop *Source;
};

// Where a copy of a modelled nest begins.
struct NestEntry {
  uint32_t Loop, Root; // its outermost loop, among the loops and among the parts
  llvm::BasicBlock *Preheader;
  std::vector<llvm::Value *> Inputs;
};

struct Plan {
  Plan(llvm::Function &F, StringTable &Strings);

  // The index of a position in Places. Null, or line 0, gives the function's own.
  uint32_t place(const llvm::DILocation *Location);
  // That at which the loop with this keyword is reported.
  uint32_t placeOfLoop(const llvm::DILocation *Keyword);

  llvm::Function &F;
  StringTable &Strings;
  std::vector<mprof_place> Places;
  std::vector<Block> Blocks;
  std::vector<mprof_span> Spans;
  std::vector<mprof_share> Shares;
  std::vector<Site> Sites;
  std::vector<mprof_field> Fields;
  std::vector<Call> Calls;
  std::vector<Loop> Loops;
  std::vector<mprof_source_loop> SourceLoops;
  std::vector<mprof_scalar> Scalars;
  std::vector<mprof_origin> Origins;
  std::vector<mprof_part> Parts;
  std::vector<mprof_term> Terms;
  std::vector<Hint> Hints;
  std::vector<NestEntry> NestEntries;
  // Without instrumentation. The frame is only the compiler's part, without the variables.
  uint32_t CodeOffset = 0, CodeSize = 0, FrameSize = 0;

private:
  mprof_string functionAt(const llvm::DILocation &Location);

  llvm::DenseMap<const llvm::DILocation *, uint32_t> PlaceOfLocation;
};

} // namespace mprof

#endif
