/// Completion, hover and definitions for a brain that is being typed, and so need not compile.
/// Link `bramble::editor`. Safe on any thread.
#ifndef BRAMBLE_EDITOR_H
#define BRAMBLE_EDITOR_H

#include "program.h"

/// Something that can be written in a brain. It and its strings last only for the call.
typedef struct brm_editor_word {
    /// What completion inserts: the name, followed by ": " if it names an argument.
    const char *label;
    /// The keyword that declares it, such as "task"; a kind of brm_builtin_info; or "parameter",
    /// "member", "state", "keyword", "modifier", "type", "value", "operator" or "file".
    const char *kind;
    const char *detail; ///< Its declaration, or an example if it is built in.
    const char *doc;    ///< The comment lines above its declaration, or a line of help. May be "".
    /// Where it is declared. All zero if it is built in.
    brm_position position;
} brm_editor_word;

typedef void (*brm_editor_word_fn)(void *context, const brm_editor_word *word);

typedef struct brm_editor_def {
    size_t size;
    /// The file in hand. Needs a name and a text.
    brm_source source;
    /// The cursor, in bytes from the start of the text. Past the end means at the end.
    size_t offset;
    /// An import that is not found is passed over, as are all after 255. Default: none is found.
    brm_import_fn import;
    /// Gets each answer. Required.
    brm_editor_word_fn report;
    void *context;
} brm_editor_def;

/// Reports all that may be written at the cursor, inner names first, whatever has been typed of the
/// word. Reports nothing in a comment or a string.
BRM_API brm_result brm_editor_complete(const brm_editor_def *def);

/// The offset of the start of the word at the cursor, which a completion replaces.
BRM_API size_t brm_editor_word_start(brm_source source, size_t offset);

/// Reports what the word at the cursor means, if anything. Within an `import` that is the "file".
BRM_API brm_result brm_editor_describe(const brm_editor_def *def);

/// Reports each of the language's own words.
BRM_API void brm_editor_list_builtins(brm_editor_word_fn report, void *context);

#endif
