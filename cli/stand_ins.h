// Leaves that stand in for the game's, so that any brain runs without it. Unless they are
// directed, custom decorators pass their child's result on, and custom composites act as a
// sequence.
#ifndef CLI_STAND_INS_H
#define CLI_STAND_INS_H

#include "bramble/bramble.h"

typedef enum cli_act {
    CLI_STARTED,
    CLI_RAN,       // a task's update
    CLI_SUCCEEDED, // an update, an action or a directed custom node, as is the next
    CLI_FAILED,
    CLI_INTERRUPTED,
} cli_act;

// What the stand-ins do. Every callback is optional.
typedef struct cli_director {
    // One of cli_letters(leaf), or 0 for the first of them.
    char (*letter)(void *context, const brm_decl *leaf, const brm_call *call);
    // A query's answer; BRM_NONE for the zero of its type.
    brm_value (*answer)(void *context, const brm_decl *leaf, const brm_call *call);
    // How long a task sleeps after a running update; 0 for not at all.
    brm_time (*sleep)(void *context, const brm_decl *leaf, const brm_call *call);
    void (*acted)(void *context, const brm_decl *leaf, const brm_call *call, cli_act act);
    void *context;
    // Whether a custom node goes by `letter`, as a task does. That keeps its agent awake.
    bool (*directs)(void *context, const brm_decl *leaf);
    // What a directed decorator gives when its child has ended.
    brm_status (*after)(void *context, const brm_decl *leaf, const brm_call *call,
                        brm_status child_result);
} cli_director;

// "FT" for a condition, "SF" for an action, "RSFD" for a task (D declines to start, or keeps
// running once started); NULL for anything else.
const char *cli_letters(const brm_decl *leaf);

// A world in which every leaf of one program is bound to a stand-in.
typedef struct cli_stage {
    brm_world *world;
    cli_director director;
    struct cli_stand_in *stand_ins;
} cli_stage;

// `def` and `director` may be NULL. Returns false after printing why. Close the stage either way,
// and do not move it while it is open.
bool cli_open_stage(cli_stage *stage, const brm_program *program, const brm_world_def *def,
                    const cli_director *director);
void cli_close_stage(cli_stage *stage);

#endif
