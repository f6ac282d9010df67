! RUN: %fc -O2 -g  %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g  %s -o %t -DFIXED && %findings | not grep set-conflict
!
! A column is 4,096 B, so the 16 pixels under the filter fall in one set of 8 ways.
module picture
  implicit none
  integer, parameter :: width = 1024, height = 128
#ifdef FIXED
  real :: image(width + 16, height)
#else
  real :: image(width, height)
#endif
contains
  real function brightest_blurred(weights) result(brightest)
    real, intent(in) :: weights(:)
    real :: blurred
    integer :: x, y, t
    brightest = 0
    do y = 0, height - size(weights)
      do x = 1, width
        blurred = 0
        do t = 1, size(weights)
          ! CHECK: set-conflict:[[@LINE+2]] image pad-rows
          ! CHECK-SAME: pad each column by {{[0-9]+}} B, from 4,096 B
          blurred = blurred + weights(t)*image(x, y + t)
        end do
        brightest = max(brightest, blurred)
      end do
    end do
  end function
end module

program pow2_conflict
  use picture
  implicit none
  integer :: x, y
  do y = 1, height
    do x = 1, width
      image(x, y) = mod(x*31 + y*y*17, 251)
    end do
  end do
  print *, brightest_blurred([(real(min(x, 17 - x)), x=1, 16)])
end program
