! RUN: %fc -O2 -g  %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g  %s -o %t -DFIXED && %findings | not grep cold-fields
!
! An account is 8 + 8 + 48 + 64 B.
module bank
  implicit none
  type account
    integer(8) :: id
    integer(8) :: balance
    character(48) :: owner
    character(64) :: address
  end type
  type(account), allocatable :: accounts(:)
  integer(8), allocatable :: balances(:)
contains
  integer function count_above(threshold) result(matches)
    integer, intent(in) :: threshold
    integer :: i
    matches = 0
    do i = 1, size(accounts)
#ifdef FIXED
      if (balances(i) > threshold) matches = matches + 1
#else
      ! CHECK: cold-fields:[[@LINE+3]] accounts split-struct fields=balance
      ! CHECK-SAME: it needs 8 B of each 128 B account
      ! CHECK-SAME: split balance off into a separate array, away from id, owner, address
      if (accounts(i)%balance > threshold) matches = matches + 1
#endif
    end do
  end function
end module

program fat_struct
  use bank
  implicit none
  integer :: i, matches
  allocate (accounts(40000))
  do i = 1, size(accounts)
    accounts(i) = account(i, mod(i*7919, 30011), 'treasury', '')
  end do
  balances = accounts%balance
  matches = 0
  do i = 0, 29
    matches = matches + count_above(i*1000)
  end do
  print *, matches
end program
