! RUN: %fc -O2 -g  %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g  %s -o %t -DFIXED && %findings | not grep pointer-chasing
module ring
  implicit none
  type node
    type(node), pointer :: next
    integer(8) :: value
  end type
contains
  subroutine link_nodes(pool)
    type(node), target :: pool(:)
    type(node), pointer :: next
    integer(8) :: state
    integer :: i, other
    do i = 1, size(pool)
      pool(i)%value = mod(i, 1000)
      pool(i)%next => pool(i)
    end do
    state = 1
    do i = size(pool), 2, -1
      state = mod(state*48271, 2147483647_8)
#ifdef FIXED
      other = i - 1
#else
      other = 1 + mod(state, i - 1_8)
#endif
      next => pool(i)%next
      pool(i)%next => pool(other)%next
      pool(other)%next => next
    end do
  end subroutine

  integer(8) function sum_list(head, least) result(total)
    type(node), target :: head
    integer, intent(in) :: least
    type(node), pointer :: at
    total = 0
    at => head
    do
      ! CHECK: pointer-chasing:[[@LINE+1]] node_pool relink
      if (at%value >= least) total = total + at%value
      at => at%next
      if (associated(at, head)) exit
    end do
  end function
end module

program shuffled_list
  use ring
  implicit none
  type(node), allocatable, target :: node_pool(:)
  integer(8) :: total
  integer :: pass
  allocate (node_pool(150000))
  call link_nodes(node_pool)
  total = 0
  do pass = 0, 3
    total = total + sum_list(node_pool(1), pass*100)
  end do
  print *, total
end program
