#include "base/string_pool.h"

#include "base/hash.h"

#include <string.h>

typedef struct brm_pooled {
    uint64_t hash;
    size_t size; // of the whole
    atomic_uint is_pinned;
    bool is_marked;
    char text[];
} brm_pooled;

static brm_pooled **slot_for_text(const brm_string_table *table, const char *text, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        brm_pooled **slot = &table->by_text[at & (table->capacity - 1)];
        if (*slot == NULL || ((*slot)->hash == hash && strcmp((*slot)->text, text) == 0)) {
            return slot;
        }
    }
}

static brm_pooled **slot_for_address(const brm_string_table *table, uintptr_t address)
{
    for (size_t at = (size_t)brm_mix(address);; at++) {
        brm_pooled **slot = &table->by_address[at & (table->capacity - 1)];
        if (*slot == NULL || (uintptr_t)(*slot)->text == address) {
            return slot;
        }
    }
}

static brm_pooled *find(const brm_string_table *table, const char *text, uint64_t hash)
{
    return table->count > 0 ? *slot_for_text(table, text, hash) : NULL;
}

static void insert(brm_string_table *table, brm_pooled *string)
{
    *slot_for_text(table, string->text, string->hash) = string;
    *slot_for_address(table, (uintptr_t)string->text) = string;
    table->count++;
}

static void release_table(const brm_string_pool *pool, const brm_string_table *table)
{
    brm_release(&pool->allocator, table->by_text, table->capacity * 2 * sizeof(brm_pooled *));
}

// With room for `count` strings. Its `by_text` is NULL when out of memory.
static brm_string_table make_table(const brm_string_pool *pool, size_t count)
{
    brm_string_table table = {.capacity = 8};
    while (table.capacity < count * 2) {
        table.capacity *= 2;
    }
    table.by_text = brm_allocate(&pool->allocator, table.capacity * 2 * sizeof(brm_pooled *));
    table.by_address = table.by_text != NULL ? table.by_text + table.capacity : NULL;
    return table;
}

static void move_all(const brm_string_pool *pool, brm_string_table *from, brm_string_table *to)
{
    for (size_t at = 0; at < from->capacity; at++) {
        if (from->by_text[at] != NULL) {
            insert(to, from->by_text[at]);
        }
    }
    release_table(pool, from);
    *from = (brm_string_table){0};
}

static bool make_room(const brm_string_pool *pool, brm_string_table *table, size_t more)
{
    if ((table->count + more) * 2 <= table->capacity) {
        return true;
    }
    brm_string_table grown = make_table(pool, table->count + more);
    if (grown.by_text == NULL) {
        return false;
    }
    move_all(pool, table, &grown);
    *table = grown;
    return true;
}

static brm_pooled *add(brm_string_pool *pool, const char *text, size_t length, uint64_t hash)
{
    brm_string_table *table = pool->is_shared ? &pool->fresh : &pool->table;
    size_t size = sizeof(brm_pooled) + length + 1;
    brm_pooled *string = make_room(pool, table, 1) ? brm_allocate(&pool->allocator, size) : NULL;
    if (string == NULL) {
        return NULL;
    }
    string->hash = hash;
    string->size = size;
    uintptr_t address = (uintptr_t)memcpy(string->text, text, length + 1);
    insert(table, string);
    pool->lowest = pool->lowest == 0 || address < pool->lowest ? address : pool->lowest;
    pool->highest = address > pool->highest ? address : pool->highest;
    pool->added_bytes += size;
    return string;
}

const char *brm_pool_string(brm_string_pool *pool, const char *text, bool pins)
{
    static const char empty[] = "";
    if (*text == '\0') {
        return empty;
    }
    size_t length = strlen(text);
    uint64_t hash = brm_mix(brm_hash_bytes(BRM_HASH_START, text, length));
    brm_pooled *string = find(&pool->table, text, hash);
    if (string == NULL) {
        brm_acquire(&pool->lock);
        string = find(&pool->fresh, text, hash);
        string = string != NULL ? string : add(pool, text, length, hash);
        brm_unlock(&pool->lock);
    }
    if (string == NULL) {
        return NULL;
    }
    if (pins && atomic_load_explicit(&string->is_pinned, memory_order_relaxed) == 0) {
        atomic_store_explicit(&string->is_pinned, 1, memory_order_relaxed);
    }
    return string->text;
}

// For want of memory, strings may stay in `fresh`. They are found there, but not collected.
void brm_share_strings(brm_string_pool *pool, bool is_shared)
{
    pool->is_shared = is_shared;
    if (!is_shared && pool->fresh.count > 0 && make_room(pool, &pool->table, pool->fresh.count)) {
        move_all(pool, &pool->fresh, &pool->table);
    }
}

// The next string whose address is in the bytes from `*at` on, or NULL.
static brm_pooled *next_held(const brm_string_pool *pool, const char *bytes, size_t size,
                             size_t *at)
{
    while (pool->table.count > 0 && *at + sizeof(uintptr_t) <= size) {
        uintptr_t address;
        memcpy(&address, bytes + (*at)++, sizeof address);
        if (address - pool->lowest <= pool->highest - pool->lowest) {
            brm_pooled *string = *slot_for_address(&pool->table, address);
            if (string != NULL) {
                return string;
            }
        }
    }
    return NULL;
}

bool brm_holds_string(const brm_string_pool *pool, const void *bytes, size_t size)
{
    return next_held(pool, bytes, size, &(size_t){0}) != NULL;
}

void brm_mark_strings(brm_string_pool *pool, const void *bytes, size_t size)
{
    size_t at = 0;
    for (brm_pooled *string; (string = next_held(pool, bytes, size, &at)) != NULL;) {
        string->is_marked = true;
    }
}

void brm_sweep_strings(brm_string_pool *pool)
{
    brm_string_table *table = &pool->table;
    // The survivors wait in a list, so that the table can be filled again where it is.
    brm_pooled **kept = table->by_address;
    size_t count = 0;
    pool->kept_bytes = pool->added_bytes = 0;
    for (size_t at = 0; at < table->capacity; at++) {
        brm_pooled *string = table->by_text[at];
        table->by_text[at] = NULL;
        if (string != NULL && (string->is_marked || string->is_pinned != 0)) {
            string->is_marked = false;
            pool->kept_bytes += string->size;
            kept[count++] = string;
        } else if (string != NULL) {
            brm_release(&pool->allocator, string, string->size);
        }
    }
    for (size_t i = 0; i < count; i++) {
        *slot_for_text(table, kept[i]->text, kept[i]->hash) = kept[i];
    }
    for (size_t at = 0; at < table->capacity; at++) {
        table->by_address[at] = NULL;
    }
    for (size_t at = 0; at < table->capacity; at++) {
        if (table->by_text[at] != NULL) {
            *slot_for_address(table, (uintptr_t)table->by_text[at]->text) = table->by_text[at];
        }
    }
    table->count = count;
}

static void free_table(const brm_string_pool *pool, const brm_string_table *table)
{
    for (size_t at = 0; at < table->capacity; at++) {
        if (table->by_text[at] != NULL) {
            brm_release(&pool->allocator, table->by_text[at], table->by_text[at]->size);
        }
    }
    release_table(pool, table);
}

void brm_free_strings(brm_string_pool *pool)
{
    free_table(pool, &pool->table);
    free_table(pool, &pool->fresh);
}
