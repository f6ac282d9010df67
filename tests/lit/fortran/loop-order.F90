! RUN: %fc -O2 -g  %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g  %s -o %t -DFIXED && %findings | not grep loop-order
!
! A sample's 72 readings lie together, so a loop over the samples steps 72 * 8 B.
module sensor_log
  implicit none
  integer, parameter :: samples = 20000, sensors = 72
contains
  subroutine sum_sensors(table, totals)
    real(8), intent(in) :: table(:, :)
    real(8), intent(inout) :: totals(:)
    integer :: sample, sensor
#ifdef FIXED
    do sample = 1, size(table, 2)
      do sensor = 1, size(table, 1)
        totals(sensor) = totals(sensor) + table(sensor, sample)
      end do
    end do
#else
    ! CHECK: loop-order:[[@LINE+6]] readings reorder-loops order=[[@LINE+5]],[[@LINE+4]]
    ! CHECK-SAME: steps 576 B and uses {{~?}}8 B of each 64 B line
    ! CHECK-SAME: swap the loops at lines [[@LINE+2]] and [[@LINE+3]]
    !
    do sensor = 1, size(table, 1)
      do sample = 1, size(table, 2)
        totals(sensor) = totals(sensor) + table(sensor, sample)
      end do
    end do
#endif
  end subroutine
end module

program column_walk
  use sensor_log
  implicit none
  real(8), allocatable :: readings(:, :)
  real(8) :: totals(sensors)
  integer :: sample, sensor, pass
  allocate (readings(sensors, samples))
  do sample = 1, samples
    do sensor = 1, sensors
      readings(sensor, sample) = mod(sample*7 + sensor*13, 101)
    end do
  end do
  totals = 0
  do pass = 1, 2
    call sum_sensors(readings, totals)
  end do
  print *, sum(totals*[(sensor, sensor=1, sensors)])
end program
