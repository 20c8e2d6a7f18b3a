// Where a program's variables and events lie in an agent of one world. All its trees share this.
#ifndef BRM_PLAN_LAYOUT_H
#define BRM_PLAN_LAYOUT_H

#include "plan/record.h"
#include "plan/registry.h"

#define BRM_MAX_RECORD_BYTES ((uint32_t)32 << 20)

// Wake sets are 64-bit masks. Names share bits when there are many, which costs only idle visits.
#define BRM_MAILBOX_BIT (UINT64_C(1) << 63)
#define BRM_RESERVATIONS_BIT UINT64_C(1) // that of id 0, which no name has

static inline uint64_t brm_name_bit(uint32_t id)
{
    return UINT64_C(1) << (id % 55);
}

// For what has no name in the world: locals, tags and the fields of events.
static inline uint64_t brm_private_bit(uint32_t number)
{
    return UINT64_C(1) << (55 + number % 8);
}

typedef struct brm_place {
    const brm_variable *variable;
    uint64_t bit;
    union {
        uint32_t offset;  // in the record
        uint32_t name_id; // if it is shared
    };
    uint8_t type;
    bool is_shared;
} brm_place;

typedef struct brm_event_slot {
    const brm_symbol *symbol;
    uint32_t id;
    uint32_t index;               // among the layout's `events`
    uint32_t count;               // where a uint16_t says how many of its posts the agent has
    uint32_t fields, fields_size; // where the data that expressions read lies, packed
    uint64_t field_bits;          // those fields, as a wake set
    brm_param_info *infos;        // of the fields
} brm_event_slot;

// The one request that a tree has put to a graph.
enum {
    BRM_MAIL_PHASE = 0, // a brm_mail_phase in a byte
    BRM_MAIL_ASKER = 1, // the request's node
    BRM_MAIL_STATE = 5, // the state that plays it
    BRM_MAIL_SIZE = 9,
};

typedef enum brm_mail_phase {
    BRM_MAIL_EMPTY,
    BRM_MAIL_ASKED,
    BRM_MAIL_REFUSED, // by one graph; another may yet take it
    BRM_MAIL_TAKEN,   // on the way to its state, within one transition
    BRM_MAIL_PLAYING,
    BRM_MAIL_SUCCEEDED,
    BRM_MAIL_FAILED,
} brm_mail_phase;

// What a name's id means to one program; either may be NULL.
typedef struct brm_meaning {
    uint32_t id; // 0 in an empty slot of a table
    const brm_place *place;
    const brm_event_slot *event;
} brm_meaning;

typedef struct brm_layout {
    brm_arena arena;
    struct brm_layout *next;
    struct brm_layout_entry *entry; // in the registry's `layouts_by_program`
    const brm_program *program;
    brm_place *places; // one for each of the program's `variables`
    brm_room *rooms;   // likewise, for those that are shared lists or structs
    brm_event_slot *events;
    uint32_t event_count;
    uint32_t largest_fields_size;
    brm_meaning *meanings; // a hash table, by id
    uint32_t meaning_mask;
    uint32_t *trees;       // by symbol: its id once it is loaded, or 0
    uint32_t mailbox;      // 0 if the program has no request
    const brm_place *busy; // the tag that holds requests back, if any state bears it
    uint32_t size;         // of a record, up to its tree's state
    brm_record *blank;     // `size` bytes, with every variable at its first value
} brm_layout;

// Lays a program out, having checked its shared variables against those of every loaded program
// but `replaced`, which may be NULL. Nothing that agents can see changes until it is added.
brm_result brm_layout_create(brm_registry *registry, const brm_program *program,
                             const brm_layout *replaced, brm_layout **layout, brm_fault *fault);

// Adds it to the registry: last, or next after `replaced`. Shared variables that are new, or of a
// new type or scope, take their first values, and `renewed` is told of each.
void brm_layout_add(brm_registry *registry, brm_layout *layout, brm_layout *replaced,
                    void (*renewed)(void *context, brm_name *name, const brm_place *place),
                    void *context);
void brm_layout_remove(brm_registry *registry, brm_layout *layout);
void brm_layout_destroy(brm_layout *layout);

// The layout of a loaded program, or NULL.
brm_layout *brm_find_layout(const brm_registry *registry, const brm_program *program);

// Where the id is in the table, or else would go.
static inline brm_meaning *brm_meaning_of(const brm_layout *layout, uint32_t id)
{
    uint32_t at = id & layout->meaning_mask;
    for (uint32_t stride = 1; layout->meanings[at].id != id && layout->meanings[at].id != 0;) {
        at = (at + stride++) & layout->meaning_mask;
    }
    return &layout->meanings[at];
}

// As the oldest loaded program that declares the variable, other than `except`, has it; or NULL.
const brm_place *brm_other_place(const brm_registry *registry, const brm_name *name,
                                 const brm_layout *except);

#endif
