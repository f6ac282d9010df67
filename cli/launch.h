/* Starting the program of `memprof run`. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

/* Runs a command at addresses that are the same each time, and returns the status to exit with. An
 * instrumented executable takes this process's place. Anything else may or may not start one, so it
 * runs as a child, and a message says if it did not. */
int launch(char **command);

#endif
