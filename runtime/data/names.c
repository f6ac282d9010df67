#include "runtime/data/names.h"

#include "memprof/library.h"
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
         is_library_source(function_string(function, place->file)))
    place = &function->places[place->inlined_at];
  return (struct object){.name = function_string(function, variable),
                         .file = function_string(function, place->file),
                         .line = place->line,
                         .function = place->function ? function_string(function, place->function)
                                                     : function->name};
}

/* NULL without memory. */
__attribute__((format(printf, 1, 2))) static const char *compose(const char *format, ...) {
  struct text name = {0};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&name, format, arguments);
  va_end(arguments);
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

/* A block on its way out through the frames. */
struct passage {
  struct object object;
  const struct frame *frame; /* where it got that name */
  enum mprof_receiver_role role;
};

static struct passage passage_at(const struct frame *frame, const struct mprof_receiver *receiver) {
  struct passage passage = {object_at(frame->function, receiver->place, receiver->variable), frame,
                            receiver->role};
  passage.object.kind = OBJECT_HEAP;
  passage.object.storage = receiver->storage;
  /* Code that has no positions cannot tell that it is a library's. */
  if (!receiver->variable && is_library_source(passage.object.file))
    passage.role = MPROF_RECEIVER_HANDS_ON;
  return passage;
}

/* The pass joins the receivers of inlined calls by the same rules. */
static struct passage pass_on(struct passage inner, struct passage outer) {
  bool is_named = *outer.object.name;
  if (inner.role == MPROF_RECEIVER_HANDS_ON) {
    if (is_named || !*inner.object.name)
      return outer;
    inner.role = outer.role == MPROF_RECEIVER_HANDS_ON ? inner.role : MPROF_RECEIVER_KEEPS;
    return inner;
  }
  inner.role = outer.role == MPROF_RECEIVER_KEEPS ? outer.role : inner.role;
  if (!is_named || outer.role == MPROF_RECEIVER_HANDS_ON)
    return inner;
  outer.object.name = compose("%s.%s", outer.object.name, inner.object.name);
  outer.object.storage = inner.object.storage;
  return outer.object.name ? outer : inner;
}

struct allocation name_allocation(const struct frame_site *site) {
  const struct frame *frame = site->frame;
  const struct mprof_call *allocator = call_of_site(site);
  struct passage passage = passage_at(frame, &allocator->receiver);
  while (passage.role != MPROF_RECEIVER_KEEPS) {
    while (frame->region)
      frame = frame->parent;
    if (frame->call == MPROF_NONE)
      break;
    const struct mprof_call *call = &frame->parent->function->calls[frame->call];
    frame = frame->parent;
    passage = pass_on(passage, passage_at(frame, &call->receiver));
  }
  struct object object = passage.object;
  /* A mapping may hold a file, whose bytes are one thing by whatever pointer they are read. */
  if (object.storage == MPROF_STORAGE_VOID && library_traits(allocator->model) & LIBRARY_SYSTEM)
    object.storage = MPROF_STORAGE_BYTES;
  if (!*object.name)
    object.name = object.line ? compose("%s:%u", base_name(object.file), object.line)
                              : compose("(allocated in %s)", object.function);
  return (struct allocation){object.name ? data_add_object(object) : NO_OBJECT, passage.frame};
}

uint32_t name_part(uint32_t pool, const struct frame_site *site) {
  const struct function *function = site->frame->function;
  const struct mprof_site *access = site->info;
  const char *through =
      function_string(function, access->structure ? access->structure : access->variable);
  struct object whole = data_object(pool), part = whole;
  if (strcmp(through, whole.name) == 0)
    return pool;
  /* A type or a member means the same everywhere, but a plain variable only in its function. */
  if (!access->structure && !strpbrk(through, ".>") && !(access->flags & MPROF_SITE_GLOBAL))
    part = object_at(function, 0, access->variable);
  part.name = compose("%s in %s", through, whole.name);
  part.pool = pool;
  part.size = 0;
  return part.name ? data_add_object(part) : NO_OBJECT;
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
  /* Two functions may each have a `buffer`, but a global is the same in all. */
  const struct function *function = site->frame->function;
  struct object object = object_at(function, 0, site->info->variable);
  if (site->info->flags & MPROF_SITE_GLOBAL)
    object = (struct object){.name = object.name, .file = "", .function = ""};
  return data_add_object(object);
}

uint32_t name_as_asked(const char *name, uint64_t size) {
  struct object object = {.name = keep(name), .file = "", .function = "", .size = size};
  return object.name ? data_add_object(object) : NO_OBJECT;
}
