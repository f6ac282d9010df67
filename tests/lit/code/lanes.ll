; The masked operations that AVX-512 code consists of. The back end expands them for any processor,
; so this runs where avx512.c cannot. The mask has lanes 0, 2 and 3, and each lane is one access.
; RUN: export MEMPROF_SPILLS=0
; RUN: env EVENTS="Dr Dw D1mr D1mw" %each_level %cc -Wno-override-module
target triple = "x86_64-pc-linux-gnu"

@mask = global i8 13
@lines = global [16 x [16 x i32]] zeroinitializer, align 64

; Lanes in lines 0, 2 and 3, all new.
; CHECK-DAG: scatter Dr=0 Dw=3 D1mr=0 D1mw=3
define void @scatter(<4 x i32*> %to, <4 x i1> %mask) noinline {
  call void @llvm.masked.scatter.v4i32.v4p0i32(<4 x i32> <i32 1, i32 2, i32 4, i32 8>, <4 x i32*> %to, i32 4, <4 x i1> %mask)
  ret void
}

; CHECK-DAG: gather Dr=3 Dw=0 D1mr=0 D1mw=0
define <4 x i32> @gather(<4 x i32*> %from, <4 x i1> %mask) noinline {
  %values = call <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*> %from, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %values
}

; These two start three elements before the end of a line, so packed lanes stay within it.
; CHECK-DAG: compress Dr=0 Dw=3 D1mr=0 D1mw=1
define void @compress(i32* %to, <4 x i32> %values, <4 x i1> %mask) noinline {
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %values, i32* %to, <4 x i1> %mask)
  ret void
}

; CHECK-DAG: expand Dr=3 Dw=0 D1mr=0 D1mw=0
define <4 x i32> @expand(i32* %from, <4 x i1> %mask) noinline {
  %values = call <4 x i32> @llvm.masked.expandload.v4i32(i32* %from, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %values
}

; So do these, whose last lane therefore lies in the next line.
; CHECK-DAG: store Dr=0 Dw=3 D1mr=0 D1mw=2
define void @store(<4 x i32>* %to, <4 x i32> %values, <4 x i1> %mask) noinline {
  call void @llvm.masked.store.v4i32.p0v4i32(<4 x i32> %values, <4 x i32>* %to, i32 4, <4 x i1> %mask)
  ret void
}

; CHECK-DAG: load Dr=3 Dw=0 D1mr=0 D1mw=0
define <4 x i32> @load(<4 x i32>* %from, <4 x i1> %mask) noinline {
  %values = call <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>* %from, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %values
}

; Passes 1, 4 and 8 through all six, and fails unless they come out.
define i32 @main() {
  %byte = load volatile i8, i8* @mask
  %bits = trunc i8 %byte to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %spread = getelementptr [16 x [16 x i32]], [16 x [16 x i32]]* @lines, i64 0, <4 x i64> <i64 0, i64 1, i64 2, i64 3>, i64 0
  %packed = getelementptr [16 x [16 x i32]], [16 x [16 x i32]]* @lines, i64 0, i64 5, i64 13
  %first = getelementptr [16 x [16 x i32]], [16 x [16 x i32]]* @lines, i64 0, i64 8, i64 13
  %vector = bitcast i32* %first to <4 x i32>*
  call void @scatter(<4 x i32*> %spread, <4 x i1> %mask)
  %gathered = call <4 x i32> @gather(<4 x i32*> %spread, <4 x i1> %mask)
  call void @compress(i32* %packed, <4 x i32> %gathered, <4 x i1> %mask)
  %expanded = call <4 x i32> @expand(i32* %packed, <4 x i1> %mask)
  call void @store(<4 x i32>* %vector, <4 x i32> %expanded, <4 x i1> %mask)
  %loaded = call <4 x i32> @load(<4 x i32>* %vector, <4 x i1> %mask)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %loaded)
  %status = sub i32 %sum, 13
  ret i32 %status
}

declare void @llvm.masked.scatter.v4i32.v4p0i32(<4 x i32>, <4 x i32*>, i32, <4 x i1>)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*>, i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, i32*, <4 x i1>)
declare <4 x i32> @llvm.masked.expandload.v4i32(i32*, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0v4i32(<4 x i32>, <4 x i32>*, i32, <4 x i1>)
declare <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>*, i32, <4 x i1>, <4 x i32>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
