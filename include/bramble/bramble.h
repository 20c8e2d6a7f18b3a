/// Bramble: behaviour trees and state graphs for crowds of game creatures.
///
/// Compile a brain (program.h, builder.h), bind its leaves (leaf.h), then spawn agents in a world
/// and step it (world.h). The library never prints, exits, opens a file or reads a clock.
#ifndef BRAMBLE_BRAMBLE_H
#define BRAMBLE_BRAMBLE_H

#include "base.h"
#include "builder.h"
#include "compiled.h"
#include "inspect.h"
#include "leaf.h"
#include "observe.h"
#include "program.h"
#include "snapshot.h"
#include "world.h"

#endif
