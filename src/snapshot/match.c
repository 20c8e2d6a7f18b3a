// Works down from the roots. Beneath two partners it pairs what is left by ever weaker evidence,
// first among their children and then, for nodes that were wrapped, unwrapped or moved, among all
// their descendants. Only the paths that lead to an edit are searched.
#include "snapshot/match.h"

#include "base/hash.h"

#include <string.h>

typedef enum evidence {
    BY_LABEL,
    BY_CONTENT, // it and all beneath it read the same
    BY_TEXT,    // it has the same arguments
    BY_NAME,
} evidence;

typedef enum search {
    CHILDREN_IN_ORDER,
    SOLE_CHILD, // pairs only those that have no twin, on either side
    SOLE_DESCENDANT,
} search;

// The new nodes that show one piece of evidence.
typedef struct bucket {
    uint64_t signature;
    brm_node first; // the rest follow through `next`
    uint32_t new_count, old_count;
} bucket;

typedef struct node_list {
    brm_node *ids;
    uint32_t count;
} node_list;

typedef struct matcher {
    const brm_schema_node *old, *edited;
    brm_node *new_of, *old_of;
    node_list olds, news;
    brm_node *next;
    bucket *buckets;
    size_t bucket_mask;
} matcher;

static bool are_alike(const brm_schema_node *a, const brm_schema_node *b)
{
    return a->role == b->role && strcmp(a->name, b->name) == 0;
}

static void pair(matcher *m, brm_node old, brm_node edited)
{
    if (m->new_of[old] == BRM_NO_NODE && m->old_of[edited] == BRM_NO_NODE &&
        are_alike(&m->old[old], &m->edited[edited])) {
        m->new_of[old] = edited;
        m->old_of[edited] = old;
    }
}

static uint64_t signature_of(const brm_schema_node *node, evidence by)
{
    switch (by) {
    case BY_LABEL:
        return brm_hash_bytes(node->likeness, node->label, strlen(node->label));
    case BY_CONTENT:
        return node->content;
    case BY_TEXT:
        return node->likeness + node->text;
    default:
        return node->likeness;
    }
}

static bucket *bucket_for(const matcher *m, const brm_schema_node *node, evidence by)
{
    uint64_t signature = signature_of(node, by);
    size_t at = (size_t)brm_mix(signature) & m->bucket_mask;
    while (m->buckets[at].new_count > 0 && m->buckets[at].signature != signature) {
        at = (at + 1) & m->bucket_mask;
    }
    m->buckets[at].signature = signature;
    return &m->buckets[at];
}

// What lies beneath a node that has a partner is left for that pair.
static void list_unpaired(node_list *list, const brm_schema_node *nodes, const brm_node *partners,
                          brm_node top, search where)
{
    list->count = 0;
    for (brm_node id = top + 1; id < nodes[top].end;) {
        bool is_free = partners[id] == BRM_NO_NODE;
        if (is_free) {
            list->ids[list->count++] = id;
        }
        id = is_free && where == SOLE_DESCENDANT ? id + 1 : nodes[id].end;
    }
}

static size_t bucket_count_for(uint32_t node_count)
{
    size_t count = 2;
    while (count < (size_t)node_count * 2) {
        count *= 2;
    }
    return count;
}

static void pair_by(matcher *m, brm_node old_top, brm_node new_top, evidence by, search where)
{
    list_unpaired(&m->olds, m->old, m->new_of, old_top, where);
    list_unpaired(&m->news, m->edited, m->old_of, new_top, where);
    m->bucket_mask = bucket_count_for(m->news.count) - 1;
    memset(m->buckets, 0, (m->bucket_mask + 1) * sizeof *m->buckets);
    for (uint32_t i = m->news.count; i-- > 0;) {
        brm_node id = m->news.ids[i];
        if (by != BY_LABEL || *m->edited[id].label != '\0') {
            bucket *same = bucket_for(m, &m->edited[id], by);
            m->next[id] = same->new_count++ > 0 ? same->first : BRM_NO_NODE;
            same->first = id;
        }
    }
    for (uint32_t i = 0; i < m->olds.count; i++) {
        bucket_for(m, &m->old[m->olds.ids[i]], by)->old_count++;
    }
    brm_node taken_up_to = 0;
    for (uint32_t i = 0; i < m->olds.count; i++) {
        brm_node id = m->olds.ids[i];
        bucket *same = bucket_for(m, &m->old[id], by);
        bool is_sole = same->new_count == 1 && same->old_count == 1;
        if (id >= taken_up_to && same->new_count > 0 && same->first != BRM_NO_NODE &&
            (is_sole || where == CHILDREN_IN_ORDER)) {
            pair(m, id, same->first);
            same->first = m->next[same->first];
            taken_up_to = m->old[id].end;
        }
    }
}

static bool read_the_same(const matcher *m, brm_node old, brm_node edited)
{
    return m->old[old].content == m->edited[edited].content &&
           m->old[old].end - old == m->edited[edited].end - edited;
}

// The unchanged children at each end, so that twins between them cannot be taken for one another.
static void pair_ends(matcher *m, brm_node old_top, brm_node new_top)
{
    list_unpaired(&m->olds, m->old, m->new_of, old_top, CHILDREN_IN_ORDER);
    list_unpaired(&m->news, m->edited, m->old_of, new_top, CHILDREN_IN_ORDER);
    const brm_node *olds = m->olds.ids;
    const brm_node *news = m->news.ids;
    uint32_t first = 0;
    uint32_t old_end = m->olds.count;
    uint32_t new_end = m->news.count;
    for (; first < old_end && first < new_end && read_the_same(m, olds[first], news[first]);
         first++) {
        pair(m, olds[first], news[first]);
    }
    while (old_end > first && new_end > first &&
           read_the_same(m, olds[--old_end], news[--new_end])) {
        pair(m, olds[old_end], news[new_end]);
    }
}

// The partner of the largest node beneath `old` that has one, or BRM_NO_NODE.
static brm_node find_witness(const matcher *m, brm_node old)
{
    brm_node witness = BRM_NO_NODE;
    uint32_t largest = 0;
    for (brm_node id = old + 1; id < m->old[old].end;) {
        if (m->new_of[id] == BRM_NO_NODE) {
            id++;
            continue;
        }
        if (m->old[id].end - id > largest) {
            largest = m->old[id].end - id;
            witness = m->new_of[id];
        }
        id = m->old[id].end;
    }
    return witness;
}

// Pairs nodes by what they hold, innermost first.
static void pair_holders(matcher *m, brm_node old_top)
{
    list_unpaired(&m->olds, m->old, m->new_of, old_top, SOLE_DESCENDANT);
    for (uint32_t i = m->olds.count; i-- > 0;) {
        brm_node old = m->olds.ids[i];
        brm_node witness = find_witness(m, old);
        for (brm_node edited = witness != BRM_NO_NODE ? m->edited[witness].parent : BRM_NO_NODE;
             edited != BRM_NO_NODE && m->old_of[edited] == BRM_NO_NODE;
             edited = m->edited[edited].parent) {
            pair(m, old, edited);
        }
    }
}

static void pair_beneath(matcher *m, brm_node old, brm_node edited)
{
    pair_by(m, old, edited, BY_LABEL, SOLE_DESCENDANT);
    pair_ends(m, old, edited);
    pair_by(m, old, edited, BY_LABEL, CHILDREN_IN_ORDER);
    pair_by(m, old, edited, BY_CONTENT, CHILDREN_IN_ORDER);
    pair_by(m, old, edited, BY_TEXT, SOLE_CHILD);
    pair_by(m, old, edited, BY_CONTENT, SOLE_DESCENDANT);
    pair_holders(m, old);
    pair_by(m, old, edited, BY_NAME, SOLE_DESCENDANT);
    pair_holders(m, old);
    pair_by(m, old, edited, BY_TEXT, CHILDREN_IN_ORDER);
    pair_by(m, old, edited, BY_NAME, CHILDREN_IN_ORDER);
}

static brm_node *make_nodes(brm_arena *arena, uint32_t count)
{
    brm_node *ids = brm_arena_allocate(arena, count, sizeof *ids);
    for (uint32_t i = 0; ids != NULL && i < count; i++) {
        ids[i] = BRM_NO_NODE;
    }
    return ids;
}

bool brm_match_schemas(brm_match *match, const brm_tree_schema *from, const brm_tree_schema *to,
                       brm_arena *arena)
{
    matcher m = {
        .old = from->nodes,
        .edited = to->nodes,
        .new_of = make_nodes(arena, from->node_count),
        .old_of = make_nodes(arena, to->node_count),
        .olds = {make_nodes(arena, from->node_count), 0},
        .news = {make_nodes(arena, to->node_count), 0},
        .next = make_nodes(arena, to->node_count),
        .buckets = brm_arena_allocate(arena, bucket_count_for(to->node_count), sizeof(bucket)),
    };
    if (!m.new_of || !m.old_of || !m.olds.ids || !m.news.ids || !m.next || !m.buckets) {
        return false;
    }
    // A tree that gains or loses its `with` graph has its own root one level down or up.
    brm_node old_root = m.old[0].role == BRM_ROLE_PAIR && m.edited[0].role != BRM_ROLE_PAIR ? 1 : 0;
    brm_node new_root = m.edited[0].role == BRM_ROLE_PAIR && m.old[0].role != BRM_ROLE_PAIR ? 1 : 0;
    pair(&m, old_root, new_root);
    for (brm_node old = 0; old < from->node_count; old++) {
        brm_node edited = m.new_of[old];
        if (edited == BRM_NO_NODE) {
            continue;
        }
        if (read_the_same(&m, old, edited)) {
            pair_ends(&m, old, edited);
        } else {
            pair_beneath(&m, old, edited);
        }
    }
    *match = (brm_match){m.new_of, m.old_of, make_nodes(arena, from->node_count + 1)};
    for (brm_node old = from->node_count; match->next_paired != NULL && old-- > 0;) {
        match->next_paired[old] = m.new_of[old] != BRM_NO_NODE ? old : match->next_paired[old + 1];
    }
    return match->next_paired != NULL;
}
