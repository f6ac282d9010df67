! RUN: %fc -O2 -g  %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g  %s -o %t -DFIXED && %findings | not grep tlb-reach
!
! Each header lies before 4,096 B of payload, and so on a page of its own.
module buffers
  implicit none
  type buffer
    integer(8) :: signature(8)
#ifndef FIXED
    character(4096) :: payload
#endif
  end type
contains
  integer function count_matches(pool, key) result(matches)
    type(buffer), intent(in) :: pool(:)
    integer(8), intent(in) :: key
    integer(8) :: folded
    integer :: i, w
    matches = 0
    do i = 1, size(pool)
      folded = 0
      do w = 1, 8
        ! CHECK: tlb-reach:[[@LINE+1]] buffer_pool
        folded = ieor(folded, pool(i)%signature(w))
      end do
      if (iand(folded, key) == key) matches = matches + 1
    end do
  end function
end module

program tlb_stride
  use buffers
  implicit none
  type(buffer), allocatable :: buffer_pool(:)
  integer(8) :: i, w, matches
  allocate (buffer_pool(8192))
  do i = 1, size(buffer_pool)
    buffer_pool(i)%signature = [((i*8 + w)*2654435761_8, w=1, 8)]
  end do
  matches = 0
  do i = 0, 199
    matches = matches + count_matches(buffer_pool, i*256)
  end do
  print *, matches
end program
