! Each loop's comment has its verdict, and the directive or the reason that it is given.
! RUN: for level in -O0 -O2; do \
! RUN:   %fc $level -g %s %S/Inputs/call_kernels.f90 -o %t && %run MEMPROF_ANALYSES=deps %t >%t.serial && \
! RUN:   %memprof report loops %t.out -f json -n 0 | %python %S/Inputs/verdicts.py %s %t.f90 || exit; done
!
! With the directives pasted in, it gives the same results.
! RUN: %if openmp %{ %flang -O1 -fopenmp %t.f90 %S/Inputs/call_kernels.f90 -o %t && \
! RUN:   env OMP_NUM_THREADS=3 %t | diff - %t.serial %}
module kernels
  implicit none
  integer, parameter :: n = 300
  integer :: bins(8) = 0
  type mesh
    integer, allocatable :: cells(:), work(:)
  end type
contains
  subroutine smooth(from, to, last)
    integer, intent(in) :: from(:, :)
    integer, intent(out) :: to(:, :), last
    integer :: i, j, t
    do j = 1, size(from, 2) !! parallel-with-clauses: !$omp parallel do private(i) private(t)
      do i = 2, size(from, 1) !! parallel-with-clauses: !$omp parallel do private(t)
        t = from(i, j) + from(i - 1, j)
        to(i, j) = t*t
      end do
    end do
    do i = 1, size(to, 2) !! parallel: !$omp parallel do lastprivate(i)
      to(1, i) = 0
    end do
    last = i
  end subroutine

  subroutine reduce(a, total, flags, all_small)
    integer, intent(in) :: a(n)
    integer, intent(inout) :: total, flags
    logical, intent(out) :: all_small
    integer :: i, most, bits
    logical :: small
    most = 0
    bits = 0
    small = .true.
    do i = 1, n !! parallel-with-clauses: !$omp parallel do reduction(+:total)
      total = total + a(i)
    end do
    do i = 1, n !! parallel-with-clauses: !$omp parallel do reduction(max:most) reduction(ior:bits)
      most = max(most, a(i))
      bits = ior(bits, a(i))
    end do
    do i = 1, n !! parallel-with-clauses: !$omp parallel do reduction(.and.:small)
      small = small .and. a(i) < 1000
    end do
    do i = 1, n !! parallel-with-clauses: !$omp parallel do reduction(+:bins)
      bins(1 + mod(a(i), 8)) = bins(1 + mod(a(i), 8)) + 1
    end do
    flags = most + bits
    all_small = small
  end subroutine

  subroutine scale(x, by)
    integer, intent(inout) :: x(:)
    integer, intent(in) :: by
    integer :: k
    do k = 1, size(x)
      x(k) = mod(x(k)*by, 97)
    end do
  end subroutine

  subroutine columns(a, m)
    integer, intent(inout) :: a(:, :)
    type(mesh), intent(inout) :: m
    integer :: j, k, fixed(40)
    ! The counter is in memory, and each call has a descriptor and a value made for it.
    do j = 1, size(a, 2) !! parallel: !$omp parallel do
      call scale(a(:, j), j + 1)
      call scale(a(:, j), j)
    end do
    do j = 1, size(a, 2) !! parallel: !$omp parallel do
      if (a(1, j) == 0) cycle
      call scale(a(:, j), j)
    end do
    do j = 1, size(a, 2) !! parallel-with-clauses: !$omp parallel do private(k) private(fixed)
      do k = 1, size(a, 1)
        fixed(k) = a(k, j) + 1
      end do
      do k = 1, size(a, 1)
        a(k, j) = fixed(size(a, 1) + 1 - k)
      end do
    end do
    do j = 1, size(a, 2) !! parallel-with-clauses: no clause can name m%work
      do k = 1, size(a, 1)
        m%work(k) = a(k, j) + 1
      end do
      do k = 1, size(a, 1)
        a(k, j) = m%work(size(a, 1) + 1 - k)
      end do
    end do
  end subroutine

  subroutine serial(m)
    type(mesh), intent(inout) :: m
    integer :: i, k
    do i = 2, size(m%cells) !! serial: m%cells
      m%cells(i) = mod(m%cells(i - 1)*3 + i, 101)
    end do
    do i = 1, size(m%cells) !! serial: decides whether the next one runs
      if (m%cells(i) == 100) exit
    end do
    m%cells(1) = i
    k = 0
    do i = 1, n/2 !! parallel: compute k from the loop's counter
      k = k + 2
      m%cells(k) = i
    end do
    i = 1
    do while (i <= n) !! parallel: a do with a counter
      m%cells(i) = m%cells(i) + 1
      i = i + 1
    end do
    do concurrent(i=1:n) !! parallel: a do with a counter
      m%cells(i) = m%cells(i)*2
    end do
    m%cells(:) = mod(m%cells, 7) + 1 !! parallel: array operation
  end subroutine

  pure subroutine clear(a)
    integer, intent(out) :: a(n)
    integer :: i
    do i = 1, n !! parallel: pure procedure
      a(i) = i
    end do
  end subroutine
end module

subroutine old_style(a, n)
  dimension a(n)
  common /totals/ before, total
  DO 10 I = 1, N !! parallel-with-clauses: !$omp parallel do private(half) reduction(+:total)
    HALF = A(I)/2
    TOTAL = TOTAL + HALF*HALF
10 CONTINUE
end subroutine
