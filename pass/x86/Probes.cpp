#include "pass/x86/Probes.h"

#include "pass/support/Compat.h"
#include "pass/x86/RarePath.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <cstddef>

using namespace llvm;

namespace mprof::x86 {
namespace {

// Replaces each <name> in a piece of assembly with its number.
std::string fill(StringRef Pattern, std::initializer_list<std::pair<StringRef, uint64_t>> Numbers) {
  std::string Code;
  while (!Pattern.empty()) {
    auto [Text, Rest] = Pattern.split('<');
    auto Named = Rest.split('>');
    Code += Text;
    for (auto [Name, Number] : Numbers)
      if (Name == Named.first)
        Code += std::to_string(Number);
    Pattern = Named.second;
  }
  return Code;
}

uint64_t hookOffset(mprof_hook Hook) {
  return offsetof(mprof_thread, hooks) + Hook * sizeof(void (*)());
}
uint64_t blockOffset(size_t Block) { return Block * sizeof(mprof_block_cell); }
uint64_t tripOffset(const Plan &P, size_t Loop) {
  return blockOffset(P.Blocks.size()) + Loop * sizeof(mprof_trip_cell);
}
uint64_t slotOffset(const Plan &P, size_t Call) {
  return tripOffset(P, P.Loops.size()) + Call * sizeof(mprof_slot);
}

// A block adds all its ticks at once, so at each site but the last the clock is ahead.
uint64_t ticksAhead(const Plan &P, uint32_t Site) {
  const mprof_block &Block = P.Blocks[P.Sites[Site].Row.block].Row;
  return Block.first_site + Block.site_count - 1 - Site;
}

} // namespace

uint64_t Probes::frameSize(const Plan &P) { return slotOffset(P, P.Calls.size()); }

Probes::Probes(const Plan &P, IRBuilder<> &Builder, Constant *Descriptor, Constant *Link)
    : P(P), Builder(Builder) {
  // $0 thread, $1 frame, $2 slot, $3 edge; $4 link, $5 descriptor, $6 the function's address.
  std::string Code = fill("movq ${4:c}(%rip), $0\n"
                          "testq $0, $0\n"
                          "jz " SLOW "\n"
                          "movq %fs:($0), $0\n"
                          "movq <slot>($0), $2\n"
                          "movq ($2), $3\n"
                          "movq ${5:c}(%rip), $1\n"
                          "cmpq $1, ($3)\n"
                          "jne " SLOW "\n"
                          "subq $$1, <gate>($3)\n"
                          "js .Lmprof_armed${:uid}\n"
                          "movq <frame>($3), $1\n"
                          "movq <home>($2), $2\n" BACK ":\n",
                          {{"slot", offsetof(mprof_thread, slot)},
                           {"gate", offsetof(mprof_edge, gate)},
                           {"frame", offsetof(mprof_edge, frame)},
                           {"home", offsetof(mprof_slot, home)}});
  // To the assembler, an @ in a symbol, as vectorcall adds, begins a kind of relocation.
  bool IsNear = P.F.isDSOLocal() && !P.F.getName().contains('@') &&
                P.F.getCallingConv() != CallingConv::X86_VectorCall;
  // The first word is only there to make four.
  RarePath Enter = {{".Lmprof_armed${:uid}: incq <gate>($3)\n" SLOW ": pushq $0\n",
                     "leaq ${4:c}(%rip), $0\npushq $0\n",
                     IsNear ? "leaq ${6:c}(%rip), $0\npushq $0\n" : "pushq $6\n",
                     "leaq ${5:c}(%rip), $0\npushq $0\n"},
                    "callq *${4:c}+<enter>(%rip)\n"
                    "movq (%rsp), $0\nmovq 8(%rsp), $1\nmovq 16(%rsp), $2\n"};
  if (P.F.needsUnwindTableEntry())
    Code += unwindPreamble();
  Code += fill(Enter.code(P.F.needsUnwindTableEntry()),
               {{"gate", offsetof(mprof_edge, gate)}, {"enter", offsetof(mprof_link, enter)}});
  Value *Found = emit(Code, IsNear ? "=&r,=&r,=&r,=&r,i,i,i" : "=&r,=&r,=&r,=&r,i,i,r", 4,
                      {Link, Descriptor, &P.F});
  Thread = variable(Builder.CreateExtractValue(Found, 0));
  Frame = variable(Builder.CreateExtractValue(Found, 1));
  Home = variable(Builder.CreateExtractValue(Found, 2));
  Clock = variable(load(get(Thread), offsetof(mprof_thread, clock)));
  for (size_t Index = 0; Index < P.Loops.size(); Index++)
    Trips.push_back(variable(Builder.getInt64(0)));
}

void Probes::block(uint32_t Index) {
  const Block &Counted = P.Blocks[Index];
  uint64_t Ticks = uint64_t(Counted.Row.instructions) * MPROF_TICKS_PER_INSTRUCTION;
  // $0 clock; $2 thread, $3 frame.
  std::string Code = "addq $$<ticks>, $0\n"
                     "subq $$1, <gate>($3)\n"
                     "js " SLOW "\n";
  if (Counted.Polls)
    Code += "cmpq <deadline>($2), $0\n"
            "jae " SLOW "\n";
  Code += BACK ": movq $0, <stamp>($3)\n" + callHook("$2", "$3", "$$<block>", "$0", "$0");
  Code = fill(Code, {{"ticks", Ticks},
                     {"ahead", Counted.Row.site_count},
                     {"gate", blockOffset(Index) + offsetof(mprof_block_cell, gate)},
                     {"stamp", blockOffset(Index) + offsetof(mprof_block_cell, stamp)},
                     {"deadline", offsetof(mprof_thread, deadline)},
                     {"block", Index},
                     {"hook", hookOffset(MPROF_HOOK_BLOCK)}});
  Builder.CreateStore(emit(Code, "=&r,0,r,r", 1, {get(Clock), get(Thread), get(Frame)}), Clock);
}

void Probes::access(uint32_t Site, Value *Address) {
  const mprof_site &Row = P.Sites[Site].Row;
  bool IsStore = Row.kind == MPROF_SITE_STORE;
  uint64_t Bounds = offsetof(mprof_thread, windows) + offsetof(mprof_window, bounds) +
                    IsStore * sizeof(mprof_bounds);
  // $0 window, $1 end; $2 clock, $3 thread, $4 frame, $5 address.
  std::string Code;
  if (Row.flags & MPROF_SITE_RANGE)
    Code += "leaq <size>-1($5), $1\n"
            "xorq $5, $1\n"
            "cmpq <line>($3), $1\n"
            "jae " SLOW "\n";
  Code += "movl ${5:k}, ${0:k}\n"
          "andl <mask>($3), ${0:k}\n"
          "cmpq <low>($3,$0), $5\n"
          "jb " SLOW "\n";
  Code += Row.size == 1 ? "cmpq <high>($3,$0), $5\n"
                          "jae " SLOW "\n"
                        : "leaq <size>($5), $1\n"
                          "cmpq <high>($3,$0), $1\n"
                          "ja " SLOW "\n";
  uint64_t Word = Site << MPROF_ACCESS_SITE_SHIFT | Row.size << MPROF_ACCESS_SIZE_SHIFT | IsStore;
  emit(fill(Code + BACK ":\n" + callHook("$3", "$4", "$$<word>", "$2", "$5"),
            {{"mask", offsetof(mprof_thread, window_mask)},
             {"low", Bounds + offsetof(mprof_bounds, low)},
             {"high", Bounds + offsetof(mprof_bounds, high)},
             {"size", Row.size},
             {"line", offsetof(mprof_thread, line_size)},
             {"word", Word},
             {"ahead", ticksAhead(P, Site)},
             {"hook", hookOffset(MPROF_HOOK_ACCESS)}}),
       "=&r,=&r,r,r,r,r", 2, {get(Clock), get(Thread), get(Frame), Address});
}

void Probes::site(uint32_t Site, Value *Address, Value *Size) {
  Value *Word = Builder.CreateOr(Builder.CreateShl(Size, MPROF_SITE_BITS), Site);
  if (P.Sites[Site].Row.kind != MPROF_SITE_STACK_ALLOCATE)
    return hook(MPROF_HOOK_SITE, Word, Address, ticksAhead(P, Site));
  hookIfWanted(offsetof(mprof_thread, wants_stack_allocations), MPROF_HOOK_SITE, Word, Address);
}

void Probes::release(mprof_release Kind) {
  hookIfWanted(offsetof(mprof_thread, wants_releases), MPROF_HOOK_RELEASE, Builder.getInt64(Kind),
               get(Thread));
}

// The address goes first: it may be the stack pointer itself.
std::string Probes::callHook(const std::string &Thread, const std::string &Frame,
                             const std::string &Word, const std::string &Clock,
                             const std::string &Address) const {
  return RarePath{{SLOW ": pushq " + Address + "\n", "pushq " + Clock + "\n",
                   ".if <ahead>\nsubq $$<ahead>, (%rsp)\n.endif\npushq " + Word + "\n",
                   "pushq " + Frame + "\n"},
                  "callq *<hook>(" + Thread + ")\n"}
      .code(P.F.needsUnwindTableEntry());
}

void Probes::sync(mprof_sync Kind, Value *Argument) {
  hookIfWanted(offsetof(mprof_thread, wants_syncs), MPROF_HOOK_SYNC, Builder.getInt64(Kind),
               Argument);
}

void Probes::hookIfWanted(uint64_t Flag, mprof_hook Hook, Value *Word, Value *Address) {
  emit(fill("cmpq $$0, <flag>($0)\n"
            "jne " SLOW "\n" BACK ":\n" +
                callHook("$0", "$1", "$2", "$3", "$4"),
            {{"flag", Flag}, {"ahead", 0}, {"hook", hookOffset(Hook)}}),
       "r,r,re,r,r", 0, {get(Thread), get(Frame), Word, get(Clock), Address});
}

void Probes::callLibraryHook(uint32_t Site, Value *Call) {
  Type *Word = Builder.getInt64Ty();
  FunctionType *Signature = FunctionType::get(Builder.getVoidTy(), {Word, Word, Word}, false);
  Value *Hook = Builder.CreateIntToPtr(load(get(Thread), hookOffset(MPROF_HOOK_LIBRARY)),
                                       pointerTo(Signature));
  Builder.CreateCall(Signature, Hook, {get(Frame), Builder.getInt64(Site), Call})
      ->setDoesNotThrow();
}

void Probes::hook(mprof_hook Hook, Value *Word, Value *Address, uint64_t TicksAhead) {
  emit(fill("jmp " SLOW "\n" BACK ":\n" + callHook("$0", "$1", "$2", "$3", "$4"),
            {{"ahead", TicksAhead}, {"hook", hookOffset(Hook)}}),
       "r,r,re,r,r,~{memory}", 0, {get(Thread), get(Frame), Word, get(Clock), Address});
}

void Probes::tick(Value *Ticks) {
  Builder.CreateStore(Builder.CreateAdd(get(Clock), Ticks), Clock);
}

void Probes::enterLoop(uint32_t Index) { Builder.CreateStore(Builder.getInt64(1), Trips[Index]); }

Value *Probes::isNestDue(uint32_t Index) {
  uint64_t Offset = tripOffset(P, Index) + offsetof(mprof_trip_cell, unsampled);
  Value *Left = Builder.CreateSub(load(get(Frame), Offset), Builder.getInt64(1));
  store(Left, get(Frame), Offset);
  return Builder.CreateICmpSLT(Left, Builder.getInt64(0));
}

void Probes::addTrips(uint32_t Index, Value *More) {
  Builder.CreateStore(Builder.CreateAdd(get(Trips[Index]), More), Trips[Index]);
}

void Probes::leaveLoop(uint32_t Index, bool MayBeOutside) {
  // $0 thread, $1 frame, $2 trips + 1, $3 clock.
  std::string Code = MayBeOutside ? "testq $2, $2\njz " BACK "\n" : "";
  Code += "cmpq <low>($1), $2\n"
          "jb " SLOW "\n"
          "cmpq <high>($1), $2\n"
          "ja " SLOW "\n" BACK ":\n" +
          callHook("$0", "$1", "$$<loop>", "$3", "$2");
  emit(fill(Code, {{"low", tripOffset(P, Index) + offsetof(mprof_trip_cell, low)},
                   {"high", tripOffset(P, Index) + offsetof(mprof_trip_cell, high)},
                   {"loop", Index},
                   {"ahead", 0},
                   {"hook", hookOffset(MPROF_HOOK_TRIPS)}}),
       "r,r,r,r", 0, {get(Thread), get(Frame), get(Trips[Index]), get(Clock)});
  Builder.CreateStore(Builder.getInt64(0), Trips[Index]);
}

void Probes::beginUnprobedLoop(Value *Streams) {
  emit(fill("movq $0, <at>($1)", {{"at", offsetof(mprof_thread, unprobed_loop)}}), "r,r,~{memory}",
       0, {Streams, get(Thread)});
}

bool Probes::callsAndGoesOn() const {
  return any_of(P.Calls, [](const Call &Each) { return !Each.IsTail; });
}

void Probes::pushFrame() {
  if (!P.FrameSize)
    return;
  CallersStack = load(get(Thread), offsetof(mprof_thread, stack));
  catchInFrame();
  touchFrame(true);
}

void Probes::catchInFrame() {
  if (CallersStack && callsAndGoesOn())
    store(Builder.CreateSub(CallersStack, Builder.getInt64(P.FrameSize)), get(Thread),
          offsetof(mprof_thread, stack));
}

// With neither a call nor a loop, nothing can have evicted the frame since it was pushed.
void Probes::popFrame() {
  if (CallersStack && (callsAndGoesOn() || !P.Loops.empty()))
    touchFrame(false);
  if (CallersStack && callsAndGoesOn())
    store(CallersStack, get(Thread), offsetof(mprof_thread, stack));
}

// One word in each line's length, from the lowest. A line that this leaves out is the caller's.
void Probes::touchFrame(bool IsStore) {
  uint64_t Bounds = offsetof(mprof_thread, windows) + offsetof(mprof_window, bounds) +
                    IsStore * sizeof(mprof_bounds);
  for (uint64_t Offset = 0; Offset < P.FrameSize; Offset += MPROF_WINDOW_SIZE)
    // $0 window, $1 address; $2 thread, $3 frame, $4 the caller's stack pointer.
    emit(fill("leaq -<depth>($4), $1\n"
              "movl ${1:k}, ${0:k}\n"
              "andl <mask>($2), ${0:k}\n"
              "cmpq <low>($2,$0), $1\n"
              "jb " SLOW "\n"
              "cmpq <high>($2,$0), $1\n"
              "jae " SLOW "\n" BACK ":\n" +
                  callHook("$2", "$3", "$$<store>", "$$0", "$1"),
              {{"depth", P.FrameSize - Offset},
               {"mask", offsetof(mprof_thread, window_mask)},
               {"low", Bounds + offsetof(mprof_bounds, low)},
               {"high", Bounds + offsetof(mprof_bounds, high)},
               {"store", IsStore},
               {"ahead", 0},
               {"hook", hookOffset(MPROF_HOOK_FRAME)}}),
         "=&r,=&r,r,r,r", 2, {get(Thread), get(Frame), CallersStack});
}

// The hook keeps the words on the stack, so the second call has only to change one.
void Probes::beginTiming(uint32_t Call) {
  RarePath Begin = {
      {SLOW ": pushq $$<timing>\n", "pushq $$0\n", "pushq $$<prepare>\n", "pushq $1\n"},
      "callq *<hook>($0)\nmovq $$<start>, 8(%rsp)\ncallq *<hook>($0)\n"};
  emit(fill("subl $$1, <timing>($1)\njs " SLOW "\n" BACK ":\n" +
                Begin.code(P.F.needsUnwindTableEntry()),
            {{"timing", slotOffset(P, Call) + offsetof(mprof_slot, timing)},
             {"prepare", MPROF_TIMING_PREPARE},
             {"start", MPROF_TIMING_START},
             {"hook", hookOffset(MPROF_HOOK_TIMING)}}),
       "r,r", 0, {get(Thread), get(Frame)});
}

void Probes::endTiming(uint32_t Call) {
  emit(fill("cmpl $$0, <timing>($1)\njs " SLOW "\n" BACK ":\n" +
                callHook("$0", "$1", "$$<stop>", "$$0", "$$<timing>"),
            {{"timing", slotOffset(P, Call) + offsetof(mprof_slot, timing)},
             {"stop", MPROF_TIMING_STOP},
             {"ahead", 0},
             {"hook", hookOffset(MPROF_HOOK_TIMING)}}),
       "r,r", 0, {get(Thread), get(Frame)});
}

void Probes::saveClock() { store(get(Clock), get(Thread), offsetof(mprof_thread, clock)); }

void Probes::loadClock() {
  Builder.CreateStore(load(get(Thread), offsetof(mprof_thread, clock)), Clock);
}

void Probes::beforeCall(uint32_t Index) {
  saveClock();
  // In assembly, or the optimiser would keep the address of every slot of a loop on the stack.
  emit(fill("leaq <own>($2), $0\nmovq $0, <slot>($1)",
            {{"own", slotOffset(P, Index)}, {"slot", offsetof(mprof_thread, slot)}}),
       "=&r,r,r", 1, {get(Thread), get(Frame)});
  if (P.Calls[Index].IsTail)
    store(get(Home), get(Frame), slotOffset(P, Index) + offsetof(mprof_slot, home));
  if (P.Calls[Index].IsApi)
    store(get(Frame), get(Thread), offsetof(mprof_thread, api_frame));
}

void Probes::afterApiCall() {
  Builder.CreateStore(load(get(Thread), offsetof(mprof_thread, api_frame)), Frame);
}

void Probes::beforeReturn() {
  saveClock();
  store(get(Home), get(Thread), offsetof(mprof_thread, slot));
}

// Probes push, unknown to the back end, which would otherwise free an array of run-time size while
// it is still in use.
void Probes::pinStackRestores() {
  for (Instruction &I : instructions(P.F)) {
    auto *Restore = dyn_cast<IntrinsicInst>(&I);
    if (!Restore || Restore->getIntrinsicID() != Intrinsic::stackrestore)
      continue;
    Builder.SetInsertPoint(Restore);
    Value *Saved = Restore->getArgOperand(0);
    Restore->setArgOperand(
        0, Builder.CreateIntToPtr(
               emit("", "=r,0", 1, {Builder.CreatePtrToInt(Saved, Builder.getInt64Ty())}),
               Saved->getType()));
  }
}

// After each piece of assembly the back end renumbers the rest of its basic block, which takes
// quadratic time. It does not join a block to the one before if its address is taken.
void Probes::splitLongBlocks() {
  constexpr unsigned MostProbesInBlock = 128;
  std::vector<Instruction *> Cuts;
  for (BasicBlock &BB : P.F) {
    size_t EarlierCuts = Cuts.size();
    unsigned Count = 0;
    for (Instruction &I : BB) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (auto *Local = dyn_cast<AllocaInst>(&I); Local && Local->isStaticAlloca())
        Cuts.resize(EarlierCuts); // it must stay in the entry block
      else if (Call && Call->isInlineAsm() && ++Count % MostProbesInBlock == 0)
        Cuts.push_back(&I);
    }
  }
  // From the end, so that no instruction is moved twice.
  for (Instruction *Cut : reverse(Cuts)) {
    BasicBlock *Rest = Cut->getParent()->splitBasicBlock(Cut);
    Builder.SetInsertPoint(Cut);
    emit("", "X", 0, {BlockAddress::get(Rest)});
  }
}

void Probes::finish() {
  pinStackRestores();
  P.F.addFnAttr(Attribute::NoRedZone); // probes push below the stack pointer
  // The back end takes quadratic time over a register that joins very many paths.
  constexpr unsigned WidestJoin = 512;
  if (none_of(P.F, [](BasicBlock &BB) { return BB.hasNPredecessorsOrMore(WidestJoin); })) {
    DominatorTree Dominators(P.F);
    PromoteMemToReg(Variables, Dominators);
  }
  splitLongBlocks();
}

Value *Probes::emit(const std::string &Code, StringRef Constraints, unsigned Outputs,
                    ArrayRef<Value *> Inputs) {
  SmallVector<Type *> Results(Outputs, Builder.getInt64Ty()), Parameters;
  for (Value *Input : Inputs)
    Parameters.push_back(Input->getType());
  Type *Result = Builder.getVoidTy();
  if (Outputs)
    Result = Outputs == 1 ? Results[0] : StructType::get(Builder.getContext(), Results);
  FunctionType *Signature = FunctionType::get(Result, Parameters, false);
  CallInst *Probe = Builder.CreateCall(
      Signature, InlineAsm::get(Signature, Code, (Constraints + ",~{flags}").str(), true), Inputs);
  Probe->setDoesNotThrow();
  return Probe;
}

// Memory is reached in assembly too: to the optimiser and to sanitizers it is not the program's.
Value *Probes::load(Value *Base, uint64_t Offset) {
  return emit(fill("movq <at>($1), $0", {{"at", Offset}}), "=r,r", 1, {Base});
}

void Probes::store(Value *Stored, Value *Base, uint64_t Offset) {
  emit(fill("movq $0, <at>($1)", {{"at", Offset}}), "r,r", 0, {Stored, Base});
}

AllocaInst *Probes::variable(Value *Initial) {
  Variables.push_back(Builder.CreateAlloca(Builder.getInt64Ty()));
  Builder.CreateStore(Initial, Variables.back());
  return Variables.back();
}

Value *Probes::get(AllocaInst *Variable) {
  return Builder.CreateLoad(Builder.getInt64Ty(), Variable);
}

} // namespace mprof::x86
