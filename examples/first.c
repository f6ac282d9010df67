/* Three loops over a year of sensor readings, each with something for memprof to find. */
#include <stdio.h>

enum { HOURS = 24 * 365, SENSORS = 200 };

static double readings[HOURS][SENSORS];
static double means[SENSORS];

/* Every iteration is independent of the others. */
__attribute__((noinline)) static void measure(void) {
  for (int hour = 0; hour < HOURS; hour++)
    for (int sensor = 0; sensor < SENSORS; sensor++)
      readings[hour][sensor] = (hour * 7 + sensor * 13) % 101;
}

/* Each hour needs the one before it, so only the inner loop can run in parallel. */
__attribute__((noinline)) static void smooth(void) {
  for (int hour = 1; hour < HOURS; hour++)
    for (int sensor = 0; sensor < SENSORS; sensor++)
      readings[hour][sensor] = (readings[hour][sensor] + readings[hour - 1][sensor]) / 2;
}

/* Walks down the columns, using 8 bytes of each cache line that it fetches. */
__attribute__((noinline)) static void average(void) {
  for (int sensor = 0; sensor < SENSORS; sensor++)
    for (int hour = 0; hour < HOURS; hour++)
      means[sensor] += readings[hour][sensor] / HOURS;
}

int main(void) {
  measure();
  smooth();
  average();

  int warmest = 0;
  for (int sensor = 1; sensor < SENSORS; sensor++)
    if (means[sensor] > means[warmest])
      warmest = sensor;
  printf("sensor %d has the highest mean, %.3f\n", warmest, means[warmest]);
  return 0;
}
