! Procedures and data have the names that the source gives them, optimised or not.
! RUN: for level in -O0 -O2; do \
! RUN:   %fc $level -g %s %S/Inputs/legacy.f -o %t && %run MEMPROF_ANALYSES=cache,objects %t >/dev/null && \
! RUN:   %memprof report objects %t.out -n 0 -f csv --columns name,kind,line,size | FileCheck %s && \
! RUN:   %memprof report loops %t.out -n 0 -f csv --columns function | FileCheck %s --check-prefix=CODE && \
! RUN:   %memprof report fields %t.out -n 0 -f csv | FileCheck %s --check-prefix=FIELDS && \
! RUN:   not grep -E '_Q[A-Z]|_Fortran|FIRModule' %t.out/profile.json || exit; done
!
! CODE-DAG: meshes::fill
! CODE-DAG: weather::warm
! CODE-DAG: {{^}}legacy
! FIELDS-DAG: particle,charge
! FIELDS-DAG: particle,mass
!
! A procedure may be named in either case, and without its module.
! RUN: %fc -g %s %S/Inputs/legacy.f -o %t && %run MEMPROF_TOGGLE=Fill %t 2>&1 | not grep memprof:
! RUN: %costs %t.out Dw | FileCheck %s --check-prefix=TOGGLED --implicit-check-not=warm
! TOGGLED: meshes::fill Dw
! RUN: echo 'fun:WARM' >%t.list && %fc --ignore-list=%t.list -g %s %S/Inputs/legacy.f -o %t && %run %t
! RUN: %costs %t.out Dw | FileCheck %s --check-prefix=TOGGLED --implicit-check-not=warm
!
! Without -g, symbols still give the procedures and the static data.
! RUN: %fc -O2 %s %S/Inputs/legacy.f -o %t && %run MEMPROF_ANALYSES=cache,objects %t
! RUN: %memprof report objects %t.out -n 0 -f csv --columns name | FileCheck %s --check-prefix=BARE
! BARE-DAG: {{^}}table
! BARE-DAG: {{^}}pressure
! BARE-DAG: {{^}}work
module meshes
  implicit none
  type body
    real(8) :: position(3), mass
  end type
  type, extends(body) :: particle
    real(8) :: charge
  end type
  type level
    integer :: number
    real(8), allocatable :: density(:)
    type(particle), pointer :: particles(:)
  end type
  type mesh
    type(level), allocatable :: levels(:)
  end type
  ! CHECK-DAG: table,global,[[@LINE+1]],8000
  real(8) :: table(1000)
  real(8), allocatable :: pressure(:)
contains
  ! It allocates for its caller, which has the better name.
  subroutine make(array, length)
    real(8), allocatable, intent(out) :: array(:)
    integer, intent(in) :: length
    allocate (array(length))
  end subroutine

  subroutine fill(values)
    real(8), intent(out) :: values(:)
    integer :: i
    do i = 1, size(values)
      values(i) = i
    end do
  end subroutine
end module

program weather
  use meshes
  implicit none
  type(mesh) :: air
  real(8), allocatable :: wind(:)
  integer :: n
  n = 1000 + command_argument_count()
  allocate (air%levels(2))
  ! CHECK-DAG: air%levels%density,heap,[[@LINE+4]],8000
  ! CHECK-DAG: air%levels%particles,heap,[[@LINE+3]],40000
  ! CHECK-DAG: pressure,heap,[[@LINE+3]],8000
  ! CHECK-DAG: wind,heap,[[@LINE+3]],8000
  allocate (air%levels(2)%density(n), air%levels(2)%particles(n))
  allocate (pressure(n))
  call make(wind, n)
  call fill(air%levels(2)%density)
  call fill(pressure)
  call fill(wind)
  call fill(table(:n))
  call warm(air%levels(2)%particles)
  ! The variables of a common block are told apart.
  ! CHECK-DAG: first,global,{{[34]}},4000
  ! CHECK-DAG: second,global,{{[34]}},12000
  call legacy(n)
  print *, air%levels(2)%density(n), air%levels(2)%particles(n)%mass, pressure(n), wind(n), table(n)
contains
  subroutine warm(particles)
    type(particle) :: particles(:)
    integer :: i
    do i = 1, size(particles)
      particles(i)%mass = i
      particles(i)%charge = wind(i)
    end do
  end subroutine
end program
