/* The output folder of this process. */
#ifndef RUNTIME_OUTPUT_FOLDER_H
#define RUNTIME_OUTPUT_FOLDER_H

#include "support/text.h"

/* Claims the folder and clears an earlier run out of it. False, with a line in `messages`, if it
 * cannot be written. */
bool folder_start(const char *pattern, struct text *messages);
/* The child claims a folder of its own when it first needs one. */
void folder_forked(void);
/* Lets a later run have the folder. */
void folder_release(void);

/* Appends the folder's name as the user would type it. */
void folder_describe(struct text *out);

/* Makes a folder within it. Like output_replace in all else. */
bool output_make_folder(const char *name);

#endif
