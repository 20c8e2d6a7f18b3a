// XML as BehaviorTree.CPP's lenient parser reads it.
#ifndef IMPORT_XML_H
#define IMPORT_XML_H

#include "job.h"

enum {
    IMP_MAX_ATTRIBUTES = 256
};

typedef struct imp_attribute {
    const char *name, *value;
    bool is_used;
} imp_attribute;

typedef struct imp_element {
    const char *tag;
    brm_position position;
    imp_attribute *attributes;
    size_t attribute_count;
    imp_list children;
    imp_list comments;          // those before it
    imp_list trailing_comments; // those after its last child
    brm_buffer text;
    void *meaning; // for the importer's use
} imp_element;

// Returns the document's root element.
imp_element *imp_read_xml(imp_job *job, brm_source source);

// The attribute's value, or NULL. Marks it as used.
const char *imp_attribute_of(const imp_element *element, const char *name);
// The same, unmarked.
const char *imp_peek_attribute(const imp_element *element, const char *name);

#endif
