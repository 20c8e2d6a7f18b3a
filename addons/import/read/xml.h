// XML as BehaviorTree.CPP's lenient parser reads it.
#ifndef IMPORT_XML_H
#define IMPORT_XML_H

#include "job.h"

enum {
    BRI_MAX_ATTRIBUTES = 256
};

typedef struct bri_attribute {
    const char *name, *value;
    bool is_used;
} bri_attribute;

typedef struct bri_element {
    const char *tag;
    brm_position position;
    bri_attribute *attributes;
    size_t attribute_count;
    bri_list children;
    bri_list comments;          // those before it
    bri_list trailing_comments; // those after its last child
    brm_buffer text;
    void *meaning; // for the importer's use
} bri_element;

// Returns the document's root element.
bri_element *bri_read_xml(bri_job *job, brm_source source);

// The attribute's value, or NULL. Marks it as used.
const char *bri_attribute_of(const bri_element *element, const char *name);
// The same, unmarked.
const char *bri_peek_attribute(const bri_element *element, const char *name);

#endif
