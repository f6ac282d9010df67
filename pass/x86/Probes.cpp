#include "pass/x86/Probes.h"

#include "pass/support/Compat.h"
#include "pass/x86/Assembly.h"
#include "pass/x86/BackEnd.h"

#include <cstddef>

using namespace llvm;

namespace mprof::x86 {
namespace {

constexpr uint64_t hookOffset(mprof_hook Hook) {
  return offsetof(mprof_thread, hooks) + Hook * sizeof(void (*)());
}
static_assert(hookOffset(MPROF_HOOK_TIMING) <= INT8_MAX, "see RarePath.h's search");

uint64_t blockOffset(size_t Block) { return Block * sizeof(mprof_block_cell); }
uint64_t tripOffset(const Plan &P, size_t Loop) {
  return blockOffset(P.Blocks.size()) + Loop * sizeof(mprof_trip_cell);
}
uint64_t slotOffset(const Plan &P, size_t Call) {
  return tripOffset(P, P.Loops.size()) + Call * sizeof(mprof_slot);
}

constexpr char WordAndAddress[] = "movq $0, %r10\nmovq $1, %r11\n";

std::string constantWord(uint64_t Word) { return fill("movl $$<word>, %r10d\n", {{"word", Word}}); }

// Leaves for the rare path unless `Size` bytes at %r11 lie in their window, and else stamps that
// with the clock plus `Ticks`. With a branch for each bound, a scattered access would take either
// at random, and mispredict half of the time.
std::string testWindow(uint64_t Size, bool IsStore, int64_t Ticks) {
  uint64_t Pane = IsStore * sizeof(mprof_pane), Tested = Size < 8 ? 1 : 8;
  uint64_t Limit =
      Pane + (Size < 8 ? offsetof(mprof_pane, limit_of_1) : offsetof(mprof_pane, limit_of_8));
  if (Size == 4 && !IsStore)
    std::tie(Limit, Tested) = std::pair(offsetof(mprof_window, load_limit_of_4), Size);
  std::string Code = "movq <selector>(%r13), %r10\n"
                     "orq %r11, %r10\n"
                     "subq <low>-<last>(%r13,%r10), %r11\n";
  // The sum could wrap round into the pane. %r10 is negative, and so above any limit.
  if (Size != Tested)
    Code += "leaq <excess>(%r11), %r11\n"
            "cmovbq %r10, %r11\n";
  Code += "cmpq <limit>-<last>(%r13,%r10), %r11\n"
          "jae " SLOW "\n";
  Code += Ticks ? "leaq " + std::to_string(Ticks) + "(%r15), %r11\nmovq %r11" : "movq %r15";
  return fill(Code + ", <stamp>-<last>(%r13,%r10)\n",
              {{"selector", offsetof(mprof_thread, window_selector)},
               {"last", sizeof(mprof_window) - 1},
               {"low", Pane + offsetof(mprof_pane, low)},
               {"limit", Limit},
               {"stamp", offsetof(mprof_window, stamp)},
               {"excess", Size - Tested}});
}

} // namespace

uint64_t Probes::frameSize(const Plan &P) { return slotOffset(P, P.Calls.size()); }

Probes::Probes(const Plan &P, IRBuilder<> &Builder, Constant *Descriptor, Constant *Link)
    : P(P), Builder(Builder), Rare(P.F) {
  // %r10 is the slot and %r11 its edge. $4 link, $5 descriptor, $6 the function's address.
  std::string Code = "movq ${4:c}(%rip), %r13\n"
                     "testq %r13, %r13\n"
                     "jz " SLOW "\n"
                     "movq %fs:(%r13), %r13\n"
                     "movq <slot>(%r13), %r10\n"
                     "movq (%r10), %r11\n"
                     "movq ${5:c}(%rip), %r14\n"
                     "cmpq %r14, (%r11)\n"
                     "jne " SLOW "\n"
                     "subq $$1, <gate>(%r11)\n"
                     "js .Lmprof_armed${:uid}\n"
                     "movq <frame>(%r11), %r14\n"
                     "movq <home>(%r10), %r10\n" BACK ":\n"
                     "movq <clock>(%r13), %r15\n";
  // To the assembler, an @ in a symbol, as vectorcall adds, begins a kind of relocation.
  bool IsNear = P.F.isDSOLocal() && !P.F.getName().contains('@') &&
                P.F.getCallingConv() != CallingConv::X86_VectorCall;
  std::string Enter = ".Lmprof_armed${:uid}: incq <gate>(%r11)\n" SLOW ":\n"
                      "leaq ${4:c}(%rip), %r13\n"
                      "leaq ${5:c}(%rip), %r10\n";
  Enter += IsNear ? "leaq ${6:c}(%rip), %r11\n" : "movq $6, %r11\n";
  Code = fill(Code + Rare.begin() + Rare.path(Enter + "callq *<enter>(%r13)\n"),
              {{"slot", offsetof(mprof_thread, slot)},
               {"clock", offsetof(mprof_thread, clock)},
               {"gate", offsetof(mprof_edge, gate)},
               {"frame", offsetof(mprof_edge, frame)},
               {"home", offsetof(mprof_slot, home)},
               {"enter", offsetof(mprof_link, enter)}});
  Value *Found = emitAssembly(Builder, Code,
                              std::string("=&{r13},=&{r14},=&{r10},=&{r15},i,i,") +
                                  (IsNear ? "i" : "r") + ",~{r11}",
                              4, {Link, Descriptor, &P.F});
  Thread = variable(Builder.CreateExtractValue(Found, 0));
  Frame = variable(Builder.CreateExtractValue(Found, 1));
  Home = variable(Builder.CreateExtractValue(Found, 2));
  Clock = variable(Builder.CreateExtractValue(Found, 3));
  for (size_t Index = 0; Index < P.Loops.size(); Index++)
    Trips.push_back(variable(Builder.getInt64(0)));
}

void Probes::block(uint32_t Index, bool LoadsClock) {
  const Block &Counted = P.Blocks[Index];
  uint64_t Ticks = uint64_t(Counted.Row.instructions) * MPROF_TICKS_PER_INSTRUCTION;
  std::string Code = LoadsClock ? "movq <clock>(%r13), %r15\n" : "";
  Code += Ticks ? "addq $$<ticks>, %r15\n" : "";
  Code += "subq $$1, <gate>(%r14)\n"
          "js " SLOW "\n";
  if (Counted.Polls)
    Code += "cmpq <deadline>(%r13), %r15\n"
            "jae " SLOW "\n";
  Code += callHook(MPROF_HOOK_BLOCK, constantWord(Index)) + "movq %r15, <stamp>(%r14)\n";
  Code = fill(Code, {{"clock", offsetof(mprof_thread, clock)},
                     {"ticks", Ticks},
                     {"gate", blockOffset(Index) + offsetof(mprof_block_cell, gate)},
                     {"stamp", blockOffset(Index) + offsetof(mprof_block_cell, stamp)},
                     {"deadline", offsetof(mprof_thread, deadline)}});
  Value *Before = LoadsClock ? UndefValue::get(Builder.getInt64Ty()) : get(Clock);
  Builder.CreateStore(emitAssembly(Builder, Code, "={r15},0,{r13},{r14},~{r10},~{r11}", 1,
                                   {Before, get(Thread), get(Frame)}),
                      Clock);
}

// A memory operand lets the back end fold the address's arithmetic, and needs no register.
void Probes::access(uint32_t Site, uint32_t LaterStamps) {
  constexpr char TakeAddress[] = "leaq $0, %r11\n";
  const mprof_site &Row = P.Sites[Site].Row;
  bool IsStore = Row.kind == MPROF_SITE_STORE;
  std::string Code = TakeAddress;
  if (Row.flags & MPROF_SITE_RANGE)
    Code += fill("leaq <size>-1(%r11), %r10\n"
                 "xorq %r11, %r10\n"
                 "cmpq <line>(%r13), %r10\n"
                 "jae " SLOW "\n",
                 {{"size", Row.size}, {"line", offsetof(mprof_thread, line_size)}});
  uint64_t Word = Site << MPROF_ACCESS_SITE_SHIFT | Row.size << MPROF_ACCESS_SIZE_SHIFT | IsStore;
  Code += testWindow(Row.size, IsStore, -int64_t(LaterStamps)) +
          callHook(IsStore ? MPROF_HOOK_STORE : MPROF_HOOK_LOAD, TakeAddress + constantWord(Word));
  Type *Byte = Builder.getInt8Ty();
  emitProbe(Code, "*m,",
            Builder.CreatePointerBitCastOrAddrSpaceCast(P.Sites[Site].Pointer, pointerTo(Byte)))
      ->addParamAttr(0, Attribute::get(P.F.getContext(), Attribute::ElementType, Byte));
}

void Probes::site(uint32_t Site, Value *Address, Value *Size) {
  Value *Word = Builder.CreateOr(Builder.CreateShl(Size, MPROF_SITE_BITS), Site);
  if (P.Sites[Site].Row.kind != MPROF_SITE_STACK_ALLOCATE)
    return hook(MPROF_HOOK_SITE, Word, Address);
  hookIfWanted(offsetof(mprof_thread, wants_stack_allocations), MPROF_HOOK_STACK, Word, Address);
}

void Probes::release(mprof_release Kind) {
  hookIfWanted(offsetof(mprof_thread, wants_releases), MPROF_HOOK_RELEASE, Builder.getInt64(Kind),
               get(Thread));
}

std::string Probes::callHook(mprof_hook Hook, const std::string &Arguments) const {
  return BACK ":\n" + Rare.path(SLOW ":\n" + Arguments +
                                fill("callq *<hook>(%r13)\n", {{"hook", hookOffset(Hook)}}));
}

void Probes::sync(mprof_sync Kind, Value *Argument) {
  hookIfWanted(offsetof(mprof_thread, wants_syncs), MPROF_HOOK_SYNC, Builder.getInt64(Kind),
               Argument);
}

void Probes::hookIfWanted(uint64_t Flag, mprof_hook Hook, Value *Word, Value *Address) {
  emitProbe(fill("cmpq $$0, <flag>(%r13)\njne " SLOW "\n", {{"flag", Flag}}) +
                callHook(Hook, WordAndAddress),
            "re,r,", {Word, Address});
}

void Probes::callLibraryHook(uint32_t Site, Value *Call) {
  Type *Word = Builder.getInt64Ty();
  FunctionType *Signature = FunctionType::get(Builder.getVoidTy(), {Word, Word, Word}, false);
  Value *Hook = Builder.CreateIntToPtr(load(get(Thread), hookOffset(MPROF_HOOK_LIBRARY)),
                                       pointerTo(Signature));
  Builder.CreateCall(Signature, Hook, {get(Frame), Builder.getInt64(Site), Call})
      ->setDoesNotThrow();
}

void Probes::hook(mprof_hook Hook, Value *Word, Value *Address) {
  emitAssembly(Builder, fill("callq *<hook>(%r13)\n", {{"hook", hookOffset(Hook)}}),
               "={r10},={r11},0,1,{r13},{r14},{r15},~{memory}", 2,
               {Word, Address, get(Thread), get(Frame), get(Clock)});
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
  // $0 trips + 1.
  std::string Code = MayBeOutside ? "testq $0, $0\njz " BACK "\n" : "";
  Code += fill("cmpq <low>(%r14), $0\n"
               "jb " SLOW "\n"
               "cmpq <high>(%r14), $0\n"
               "ja " SLOW "\n",
               {{"low", tripOffset(P, Index) + offsetof(mprof_trip_cell, low)},
                {"high", tripOffset(P, Index) + offsetof(mprof_trip_cell, high)}});
  emitProbe(Code + callHook(MPROF_HOOK_TRIPS, "movq $0, %r11\n" + constantWord(Index)), "r,",
            get(Trips[Index]));
  Builder.CreateStore(Builder.getInt64(0), Trips[Index]);
}

void Probes::beginUnprobedLoop(Value *Streams) {
  emitAssembly(Builder, fill("movq $0, <at>($1)", {{"at", offsetof(mprof_thread, unprobed_loop)}}),
               "r,r,~{memory}", 0, {Streams, get(Thread)});
}

bool Probes::callsAndGoesOn() const {
  return any_of(P.Calls, [](const Call &Each) { return !Each.IsTail; });
}

void Probes::pushFrame() {
  if (!P.FrameSize)
    return;
  CallersStack = load(get(Thread), offsetof(mprof_thread, stack));
  catchInFrame();
  touchFrame(true, -int64_t(P.Blocks[0].Row.site_count));
}

// In assembly, or the optimiser would keep both ends of the frame on the stack.
void Probes::catchInFrame() {
  if (CallersStack && callsAndGoesOn())
    emitAssembly(Builder,
                 fill("leaq -<size>($0), %r11\nmovq %r11, <stack>(%r13)",
                      {{"size", P.FrameSize}, {"stack", offsetof(mprof_thread, stack)}}),
                 "r,{r13},~{r11}", 0, {CallersStack, get(Thread)});
}

// With neither a call nor a loop, nothing can have evicted the frame since it was pushed.
void Probes::popFrame(uint32_t Block) {
  const mprof_block &Row = P.Blocks[Block].Row;
  if (CallersStack && (callsAndGoesOn() || !P.Loops.empty()))
    touchFrame(false, Row.site_count || !Row.instructions);
  if (CallersStack && callsAndGoesOn())
    store(CallersStack, get(Thread), offsetof(mprof_thread, stack));
}

// One word in each line's length, from the lowest. A line that this leaves out is the caller's.
void Probes::touchFrame(bool IsStore, int64_t Ticks) {
  auto AtDepth = [](uint64_t Depth) {
    return fill("leaq -<depth>($0), %r11\n", {{"depth", Depth}});
  };
  // No window stays open for the lines of a frame that goes round the sets more than twice.
  bool IsLarge = P.FrameSize > MPROF_STAMPED_DISTANCE;
  for (uint64_t Offset = 0; Offset < P.FrameSize; Offset += MPROF_WINDOW_SIZE) {
    int64_t Later = IsLarge ? (Offset >= MPROF_STAMPED_DISTANCE) - IsStore : 0;
    emitProbe(AtDepth(P.FrameSize - Offset) + testWindow(1, IsStore, Ticks + Later) +
                  callHook(MPROF_HOOK_FRAME, AtDepth(P.FrameSize - Offset) + constantWord(IsStore)),
              "r,", CallersStack);
  }
}

static std::string timingArguments(uint64_t Timing, mprof_timing_step Step) {
  return fill("movl $$<timing>, %r11d\n", {{"timing", Timing}}) + constantWord(Step);
}

void Probes::beginTiming(uint32_t Call) {
  uint64_t Timing = slotOffset(P, Call) + offsetof(mprof_slot, timing);
  std::string Prepare = timingArguments(Timing, MPROF_TIMING_PREPARE) + "callq *<hook>(%r13)\n";
  emitProbe(
      fill("subl $$1, <timing>(%r14)\njs " SLOW "\n" +
               callHook(MPROF_HOOK_TIMING, Prepare + timingArguments(Timing, MPROF_TIMING_START)),
           {{"timing", Timing}, {"hook", hookOffset(MPROF_HOOK_TIMING)}}));
}

void Probes::endTiming(uint32_t Call) {
  uint64_t Timing = slotOffset(P, Call) + offsetof(mprof_slot, timing);
  emitProbe(fill("cmpl $$0, <timing>(%r14)\njs " SLOW "\n", {{"timing", Timing}}) +
            callHook(MPROF_HOOK_TIMING, timingArguments(Timing, MPROF_TIMING_STOP)));
}

void Probes::saveClock() { store(get(Clock), get(Thread), offsetof(mprof_thread, clock)); }

void Probes::loadClock() {
  Builder.CreateStore(load(get(Thread), offsetof(mprof_thread, clock)), Clock);
}

void Probes::beforeCall(uint32_t Index) {
  // In assembly, or the optimiser would keep the address of every slot of a loop on the stack.
  emitAssembly(Builder,
               fill("movq %r15, <clock>(%r13)\nleaq <own>(%r14), %r11\nmovq %r11, <slot>(%r13)",
                    {{"clock", offsetof(mprof_thread, clock)},
                     {"own", slotOffset(P, Index)},
                     {"slot", offsetof(mprof_thread, slot)}}),
               "{r13},{r14},{r15},~{r11}", 0, {get(Thread), get(Frame), get(Clock)});
  if (P.Calls[Index].IsTail)
    store(get(Home), get(Frame), slotOffset(P, Index) + offsetof(mprof_slot, home));
  if (P.Calls[Index].IsApi)
    store(get(Frame), get(Thread), offsetof(mprof_thread, api_frame));
}

void Probes::afterApiCall() {
  Builder.CreateStore(load(get(Thread), offsetof(mprof_thread, api_frame)), Frame);
}

void Probes::beforeReturn() {
  emitAssembly(
      Builder,
      fill("movq %r15, <clock>(%r13)\nmovq $0, <slot>(%r13)",
           {{"clock", offsetof(mprof_thread, clock)}, {"slot", offsetof(mprof_thread, slot)}}),
      "r,{r13},{r15}", 0, {get(Home), get(Thread), get(Clock)});
}

void Probes::finish() { prepareForBackEnd(P.F, Variables); }

CallInst *Probes::emitProbe(const std::string &Code, StringRef Constraints,
                            ArrayRef<Value *> Inputs) {
  SmallVector<Value *> All(Inputs.begin(), Inputs.end());
  All.append({get(Thread), get(Frame), get(Clock)});
  return emitAssembly(Builder, Code, (Constraints + "{r13},{r14},{r15},~{r10},~{r11}").str(), 0,
                      All);
}

// Memory is reached in assembly too: to the optimiser and to sanitizers it is not the program's.
Value *Probes::load(Value *Base, uint64_t Offset) {
  return emitAssembly(Builder, fill("movq <at>($1), $0", {{"at", Offset}}), "=r,r", 1, {Base});
}

void Probes::store(Value *Stored, Value *Base, uint64_t Offset) {
  emitAssembly(Builder, fill("movq $0, <at>($1)", {{"at", Offset}}), "r,r", 0, {Stored, Base});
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
