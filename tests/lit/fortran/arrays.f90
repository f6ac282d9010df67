! What flang's runtime does with whole arrays is counted at the line that asks for it. Unoptimised
! code leaves nearly all of it to the runtime. A matrix is 64 * 64 * 8 = 32,768 B, a vector 512 B.
! RUN: %fc -O0 -g %s -o %t && %run MEMPROF_ANALYSES=cache,objects %t >%t.stdout
! RUN: %flang -O0 %s -o %t.plain && %t.plain | diff - %t.stdout
! RUN: %memprof report objects %t.out -n 0 -f csv --columns name,line,blocks,bytesRead,bytesWritten >%t.csv
! RUN: FileCheck %s <%t.csv
program arrays
  implicit none
  integer, parameter :: n = 64
  real(8), allocatable, dimension(:, :) :: filled, copied, turned, left, right, summed, rows, grown
  real(8), allocatable :: result(:, :), vector(:)
  integer :: status

  ! CHECK-DAG: filled,[[@LINE+2]],1,65536,32768
  ! CHECK-DAG: copied,[[@LINE+2]],1,0,32768
  allocate (filled(n, n), source=1d0)
  copied = filled
  ! CHECK-DAG: (array temporary),[[@LINE+2]],1,32768,32768
  ! CHECK-DAG: turned,[[@LINE+1]],1,0,32768
  turned = transpose(filled)

  ! Each of the 64 columns of `left` is added into each of the 64 of the product, once it is cleared.
  ! CHECK-DAG: left,[[@LINE+3]],1,2097152,32768
  ! CHECK-DAG: right,[[@LINE+3]],1,32768,32768
  ! CHECK-DAG: (array temporary),[[@LINE+3]],1,2129920,2129920
  allocate (left(n, n), source=2d0, stat=status)
  allocate (right(n, n), source=3d0)
  result = matmul(left, right)

  ! CHECK-DAG: summed,[[@LINE+1]],1,65536,32768
  allocate (summed(n, n), source=4d0)
  vector = sum(summed, dim=2)
  print *, maxval(summed), vector(1), result(1, 1)

  ! A row is not contiguous, so it is copied in and out.
  ! CHECK-DAG: rows,[[@LINE+2]],1,512,33280
  ! CHECK-DAG: (copy of rows),[[@LINE+2]],1,520,520
  allocate (rows(n, n), source=5d0)
  call double_first(rows(2, :))

  ! CHECK-DAG: grown,[[@LINE+2]],1,0,8
  ! CHECK-DAG: grown,[[@LINE+2]],1,0,32768
  allocate (grown(1, 1), source=0d0)
  grown = result
contains
  subroutine double_first(row)
    real(8) :: row(n)
    row(1) = 2*row(1)
  end subroutine
end program
