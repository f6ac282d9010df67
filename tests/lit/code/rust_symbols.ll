; Both of rustc's manglings are read, and a C++ name that ends like a hash is not mistaken for one.
; RUN: %cc -Wno-override-module %s -o %t && %run %t
; RUN: %memprof report functions %t.out --format json > %t.json
; RUN: grep -F '"<grid::Table<T> as core::ops::Index<(u8,&u8)>>::index"' %t.json
; RUN: grep -F '"grid::main::{''{closure}}"' %t.json
; RUN: grep -F '"grid::Table<u8>::get"' %t.json
; RUN: grep -F '"<grid::Table as grid::Shape>::area"' %t.json
; RUN: grep -F '"grid::h0123456789abcdef()"' %t.json
target triple = "x86_64-unknown-linux-gnu"

define void @"_ZN84_$LT$grid..Table$LT$T$GT$$u20$as$u20$core..ops..Index$LT$$LP$u8$C$$RF$u8$RP$$GT$$GT$5index17h0123456789abcdefE"() {
  ret void
}

define void @"_ZN4grid4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.42"() {
  ret void
}

define void @_RNvMC4gridINtC4grid5TablehE3get() {
  ret void
}

define void @_RNvXC4gridNtC4grid5TableNtC4grid5Shape4area() {
  ret void
}

define void @_ZN4grid17h0123456789abcdefEv() {
  ret void
}

define i32 @main() {
  call void @"_ZN84_$LT$grid..Table$LT$T$GT$$u20$as$u20$core..ops..Index$LT$$LP$u8$C$$RF$u8$RP$$GT$$GT$5index17h0123456789abcdefE"()
  call void @"_ZN4grid4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.42"()
  call void @_RNvMC4gridINtC4grid5TablehE3get()
  call void @_RNvXC4gridNtC4grid5TableNtC4grid5Shape4area()
  call void @_ZN4grid17h0123456789abcdefEv()
  ret i32 0
}
