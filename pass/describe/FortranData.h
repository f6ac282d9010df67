// Names data as Fortran does. The optimiser takes descriptors apart, so each access is named in the
// code as flang made it, and found again by its position.
#ifndef MEMPROF_PASS_DESCRIBE_FORTRANDATA_H
#define MEMPROF_PASS_DESCRIBE_FORTRANDATA_H

#include "pass/describe/Receivers.h"
#include "pass/flang/Designators.h"
#include "pass/plan/Plan.h"

namespace mprof {

class FortranData {
public:
  // For a module that has its marks, and has not been optimised.
  explicit FortranData(llvm::Module &M);

  // Fills in the variable and the field of each access, and the receiver of each call.
  void name(Plan &P) const;

private:
  struct Named {
    std::string Name;
    flang::Selection Selected;
    bool IsGlobal = false;
  };
  static Named describe(const flang::Designator &Place, flang::Designators &Finder);

  mutable flang::DerivedTypes Types;
  llvm::DenseMap<WrittenPosition, Named> Accesses[2]; // loads, then stores
  WrittenReceivers Receivers;
};

// The data that a site reads or writes. That of a library call is known if only one argument fits.
flang::Designator dataOf(const Site &Access, flang::Designators &Finder);

} // namespace mprof

#endif
