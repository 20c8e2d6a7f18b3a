// A schema as bytes.
#include "snapshot/schema.h"

// Each written level may add a sequence, and a call or a state one more node.
#define MAX_DEPTH (4 * BRM_MAX_DEPTH)

// A node's first byte is its role and these.
enum {
    ROLE_BITS = 0x1f,
    HAS_LABEL = 0x20,
    HAS_FIELDS = 0x40,
    HAS_CHILDREN = 0x80,
};

static void put_fields(brm_writer *writer, const brm_fields *fields)
{
    brm_put_number(writer, fields->count);
    for (uint32_t i = 0; i < fields->count; i++) {
        brm_put_field(writer, &fields->infos[i]);
    }
}

static void put_node(brm_writer *writer, const brm_schema_node *node)
{
    unsigned has = (*node->label != '\0' ? HAS_LABEL : 0U) |
                   (node->held.count + node->memories.count > 0 ? HAS_FIELDS : 0U) |
                   (node->child_count > 0 ? HAS_CHILDREN : 0U);
    brm_put_fixed(writer, node->role | has, 1);
    brm_put_string(writer, node->name);
    brm_put_fixed(writer, node->text, 4);
    if ((has & HAS_LABEL) != 0) {
        brm_put_string(writer, node->label);
    }
    if ((has & HAS_FIELDS) != 0) {
        put_fields(writer, &node->held);
        put_fields(writer, &node->memories);
    }
    if ((has & HAS_CHILDREN) != 0) {
        brm_put_number(writer, node->child_count);
    }
}

void brm_put_schema(brm_writer *writer, const brm_tree_schema *schema)
{
    put_fields(writer, &schema->variables);
    brm_put_number(writer, schema->event_count);
    for (uint32_t i = 0; i < schema->event_count; i++) {
        brm_put_string(writer, schema->events[i]);
    }
    brm_put_number(writer, schema->node_count);
    for (brm_node id = 0; id < schema->node_count; id++) {
        put_node(writer, &schema->nodes[id]);
    }
}

static void get_fields(brm_reader *reader, brm_fields *fields)
{
    fields->count = brm_get_count(reader);
    fields->infos = brm_reader_allocate(reader, fields->count, sizeof *fields->infos);
    for (uint32_t i = 0; fields->infos != NULL && i < fields->count; i++) {
        fields->infos[i] = brm_get_field(reader);
    }
}

// Reads the node `id` and all beneath it. Returns the number of the next.
static brm_node get_node(brm_reader *reader, brm_tree_schema *schema, brm_node id, brm_node parent,
                         uint32_t depth)
{
    if (!brm_expect(reader, id < schema->node_count && depth <= MAX_DEPTH,
                    "a tree has too many nodes, or is too deep")) {
        return id;
    }
    brm_schema_node *node = &schema->nodes[id];
    uint64_t first = brm_get_fixed(reader, 1);
    node->role = (uint8_t)(first & ROLE_BITS);
    brm_expect(reader, node->role <= BRM_LAST_ROLE, "a node is of no known kind");
    node->parent = parent;
    node->name = brm_get_string(reader);
    node->text = (uint32_t)brm_get_fixed(reader, 4);
    node->label = (first & HAS_LABEL) != 0 ? brm_get_string(reader) : "";
    if ((first & HAS_FIELDS) != 0) {
        get_fields(reader, &node->held);
        get_fields(reader, &node->memories);
    }
    node->child_count = (first & HAS_CHILDREN) != 0 ? brm_get_count(reader) : 0;
    node->end = id + 1;
    for (uint32_t i = 0; i < node->child_count && reader->result == BRM_OK; i++) {
        node->end = get_node(reader, schema, node->end, id, depth + 1);
    }
    return node->end;
}

const brm_tree_schema *brm_get_schema(brm_reader *reader)
{
    brm_tree_schema *schema = brm_reader_allocate(reader, 1, sizeof *schema);
    if (schema == NULL) {
        return NULL;
    }
    get_fields(reader, &schema->variables);
    schema->event_count = brm_get_count(reader);
    schema->events = brm_reader_allocate(reader, schema->event_count, sizeof(char *));
    for (uint32_t i = 0; schema->events != NULL && i < schema->event_count; i++) {
        schema->events[i] = brm_get_string(reader);
    }
    schema->node_count = brm_get_count(reader);
    schema->nodes = brm_reader_allocate(reader, schema->node_count, sizeof *schema->nodes);
    if (schema->nodes == NULL) {
        return NULL;
    }
    brm_node end = get_node(reader, schema, 0, BRM_NO_NODE, 0);
    if (!brm_expect(reader, end == schema->node_count && end > 1, "a tree has too few nodes")) {
        return NULL;
    }
    brm_hash_schema(schema);
    return schema;
}
