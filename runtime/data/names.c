#include "runtime/data/names.h"

#include "runtime/data/objects.h"
#include "support/lock.h"
#include "support/paths.h"

static struct lock lock;
static struct arena arena;
static struct map copies;

/* An equal string that lasts as long as the process; NULL without memory. */
static const char *keep(const char *string) {
  size_t size = strlen(string) + 1;
  lock_acquire(&lock);
  struct map_entry *entry = map_insert(&copies, (struct map_key){hash_bytes(string, size), size});
  if (entry && !entry->pointer) {
    char *copy = arena_allocate(&arena, size);
    entry->pointer = copy ? memcpy(copy, string, size) : NULL;
  }
  const char *kept = entry ? entry->pointer : NULL;
  lock_release(&lock);
  return kept;
}

/* An object at a place, or where the program's own source inlined that from a library. */
static struct object object_at(const struct function *function, uint32_t index,
                               mprof_string variable) {
  const struct mprof_place *place = &function->places[index];
  while (place->inlined_at != MPROF_NONE &&
         is_system_header(function_string(function, place->file)))
    place = &function->places[place->inlined_at];
  return (struct object){.name = function_string(function, variable),
                         .file = function_string(function, place->file),
                         .line = place->line,
                         .function = place->function ? function_string(function, place->function)
                                                     : function->name};
}

static bool is_returned(const struct object *object) {
  return strcmp(object->name, MPROF_RETURNED) == 0;
}

static const char *name_by_position(const struct object *object) {
  struct text name = {0};
  if (object->line)
    text_format(&name, "%s:%u", base_name(object->file), object->line);
  else
    text_format(&name, "(allocated in %s)", object->function);
  const char *kept = name.truncated ? NULL : keep(text_string(&name));
  text_release(&name);
  return kept;
}

const struct mprof_call *call_of_site(const struct frame_site *site) {
  const struct mprof_call *call = site->frame->function->calls;
  while (call->block != site->info->block)
    call++;
  return call;
}

struct allocation name_allocation(const struct frame_site *site) {
  const struct frame *frame = site->frame;
  struct object object = object_at(frame->function, site->info->place, site->info->variable);
  while (is_returned(&object) || (!*object.name && is_system_header(object.file))) {
    while (frame->region)
      frame = frame->parent;
    if (frame->call == MPROF_NONE)
      break;
    const struct mprof_call *call = &frame->parent->function->calls[frame->call];
    frame = frame->parent;
    object = object_at(frame->function, call->place, call->variable);
  }
  object.kind = OBJECT_HEAP;
  if (!*object.name || is_returned(&object))
    object.name = name_by_position(&object);
  return (struct allocation){object.name ? data_add_object(object) : NO_OBJECT, frame};
}

uint32_t name_stack_variable(const struct frame_site *allocation) {
  const struct function *function = allocation->frame->function;
  bool is_named = allocation->info->variable;
  struct object object =
      object_at(function, is_named ? allocation->info->place : 0, allocation->info->variable);
  object.kind = OBJECT_STACK;
  if (!is_named)
    object.name = "(stack frame)";
  return data_add_object(object);
}

uint32_t name_by_access(const struct frame_site *site) {
  if (!site->info->variable)
    return NO_OBJECT;
  const char *name = function_string(site->frame->function, site->info->variable);
  return data_add_object((struct object){.name = name, .file = "", .function = ""});
}

uint32_t name_as_asked(const char *name, uint64_t size) {
  struct object object = {.name = keep(name), .file = "", .function = "", .size = size};
  return object.name ? data_add_object(object) : NO_OBJECT;
}
