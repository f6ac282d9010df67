! RUN: %fc -O2 -g  %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g  %s -o %t -DFIXED && %findings | not grep distant-reuse
!
! Each column of the product sweeps all 1.2 MiB of `left`.
program untiled_matmul
  implicit none
  integer, parameter :: n = 400, tile = 40
  real(8) :: left(n, n), right(n, n), product(n, n)
  integer :: i, j, k, i0, k0
  do j = 1, n
    do i = 1, n
      left(i, j) = mod(i + 2*j, 7)
      right(i, j) = mod(3*i + j, 5)
    end do
  end do
  product = 0
#ifdef FIXED
  do k0 = 1, n, tile
    do i0 = 1, n, tile
      do j = 1, n
        do k = k0, k0 + tile - 1
          do i = i0, i0 + tile - 1
            product(i, j) = product(i, j) + left(i, k)*right(k, j)
          end do
        end do
      end do
    end do
  end do
#else
  do j = 1, n
    do k = 1, n
      do i = 1, n
        ! CHECK: distant-reuse:[[@LINE+1]] left tile
        product(i, j) = product(i, j) + left(i, k)*right(k, j)
      end do
    end do
  end do
#endif
  print *, sum(product)
end program
