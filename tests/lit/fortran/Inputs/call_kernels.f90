program verdicts
  use kernels
  implicit none
  integer :: a(40, n), b(40, n), v(n), total, flags, last, i
  real :: before, sum_of_halves
  common /totals/ before, sum_of_halves
  logical :: small
  type(mesh) :: m
  a = reshape([(mod(i*7, 31), i=1, size(a))], shape(a))
  allocate (m%cells(n), m%work(40), source=1)
  call smooth(a, b, last)
  call clear(v)
  total = 0
  call reduce(v, total, flags, small)
  call columns(b, m)
  call serial(m)
  sum_of_halves = 0
  call old_style(real(2*mod(v, 5)), n)
  print *, last, total, flags, small, bins, sum(b), sum(m%cells), sum_of_halves
end program
