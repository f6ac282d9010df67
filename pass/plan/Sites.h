// Making sites. A new site has no block and no place yet.
#ifndef MEMPROF_PASS_PLAN_SITES_H
#define MEMPROF_PASS_PLAN_SITES_H

#include "pass/plan/Plan.h"

#include "llvm/IR/Type.h"

namespace mprof {

Site makeSite(mprof_site_kind Kind, Shape How, llvm::Instruction *At, llvm::Value *Pointer);
Site makeRange(mprof_site_kind Kind, llvm::Instruction *At, llvm::Value *Pointer,
               llvm::Value *Length);

// Whether an access's probe tests its window inline.
bool hasInlineTest(const Site &Access);

// Appends the sites of one instruction to a list. `Data` is the type of what is moved.
class SiteAppender {
public:
  SiteAppender(llvm::Instruction &At, std::vector<Site> &Sites) : At(At), Sites(Sites) {}

  void plain(mprof_site_kind Kind, llvm::Value *Pointer, llvm::Type *Data);
  void range(mprof_site_kind Kind, llvm::Value *Pointer, llvm::Value *Length);
  Site &lanes(mprof_site_kind Kind, Shape How, llvm::Value *Pointer, llvm::Value *Mask,
              llvm::Type *Data);

  uint64_t sizeOf(llvm::Type *Data) const;

private:
  llvm::Instruction &At;
  std::vector<Site> &Sites;
};

} // namespace mprof

#endif
